// Whether a name or an address sounds as if it changes something. It is a guess, which errs toward asking.

const words = (list: string) => list.trim().split(/\s+/).join("|");
const wholeWord = (list: string) => new RegExp(`(?<![\\p{L}\\d])(?:${words(list)})(?![\\p{L}\\d])`, "u");

/** Verbs that are seldom the name of a place to go, and so count on a link and in an address too. */
const VERBS = String.raw`delete remove destroy erase purge wipe discard revoke terminate deactivate disable suspend ban
  pay buy refund withdraw donate send submit confirm approve reject publish unpublish merge deploy subscribe unsubscribe
  void cancel(?=.\w) log.?out log.?off sign.?out place.order close.account`;
/** Words that mean an action on a button, and often a page on a link. */
const ON_BUTTONS = String.raw`ok okay yes agree accept decline deny allow grant apply save update create add post reply
  share invite order purchase checkout check.out book reserve transfer charge bid sign archive trash drop reset restore
  revert undo restart reboot shut.?down stop kill start run execute launch install uninstall upgrade enable activate block
  lock unlock assign resolve release commit push import upload move rename replace overwrite mark finish complete proceed
  register empty clear.all issue renew retry resend ship vote follow leave join close(?=.\w)`;
/** The starts of such verbs in German, Dutch, the Scandinavian and Romance languages, Polish, Turkish and Russian. */
const STEMS = String.raw`losch loesch entfern senden absend bezahl kaufen bestellen bestatig speicher stornier uberweis
  kundig genehmig verwijder verzend betalen opslaan bevestig slett radera ta.bort skicka betala supprim effacer envoyer
  payer acheter commander confirmer valider enregistrer rembourser resilier eliminar elimina\b borrar excluir apagar enviar
  pagar comprar confirmar guardar salvar reembolsar remover cancella invia\b paga\b acquista conferma salva\b rimuovi usun
  wyslij zaplac zapisz potwierdz sil\b gonder kaydet onayla удалит отправит оплатит купить подтвердит сохранит видалит`;
/** Chinese, Japanese, Korean, Arabic, Hebrew and Hindi, where a verb is matched anywhere. */
const PARTS = `删除 刪除 移除 提交 发送 發送 支付 付款 购买 購買 确认 確認 确定 保存 退款 削除 送信 購入 支払 確定 承認 返金
  삭제 전송 제출 결제 구매 저장 승인 환불 حذف إرسال ادفع شراء تأكيد حفظ מחק שלח שמור हटाएं भेजें भुगतान`;
const HARMLESS = String.raw`cancel close back next previous more menu search show hide help details
  abbrechen schließen zuruck mehr suchen hilfe annuler fermer retour suivant precedent rechercher aide cancelar cerrar
  fechar volver voltar siguiente anterior buscar annulla chiudi indietro cerca annuleren sluiten terug zoeken отмена
  закрыть назад поиск 取消 关闭 關閉 返回 搜索 下一页 上一页 キャンセル 閉じる 戻る 次へ 検索 취소 닫기 뒤로 검색`;

const plain = (text: string) =>
  text
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]|\p{Cf}/gu, "")
    .normalize("NFC")
    .toLowerCase()
    .replaceAll("ł", "l");

const VERB = wholeWord(VERBS);
const BUTTON_WORD = wholeWord(ON_BUTTONS);
const FOREIGN_VERB = new RegExp(`(?<!\\p{L})(?:${words(STEMS)})|${words(PARTS)}`, "u");
const HARMLESS_NAME = new RegExp(`^(?:${words(HARMLESS)})$`, "u");
const LOOKING = /^(show|hide|view|open|expand|collapse|sort|filter|search|find|go to|back to) (?!.*\b(and|then)\b)/;

export function namesAnAction(name: string): boolean {
  return VERB.test(plain(name)) || FOREIGN_VERB.test(plain(name));
}

/** A button in another language asks unless it is known to be harmless, since the lists cannot be whole. */
export function doubtAboutButton(name: string, language: string): "nameless" | "consequential" | "foreign" | undefined {
  const text = plain(name).trim();
  if (!/[\p{L}\d]/u.test(text) || text === "x") return "nameless";
  if (HARMLESS_NAME.test(text)) return undefined;
  if (namesAnAction(name) || (BUTTON_WORD.test(text) && !LOOKING.test(text))) return "consequential";
  const isEnglish = /^(en\b|$)/i.test(language) && !/(?![a-z])\p{L}/iu.test(name);
  return isEnglish || !/\p{L}/u.test(text) ? undefined : "foreign";
}

/** Such as `/orders/7/delete`, `/deleteUser.php` or `?action=refund`. The title of an article is not. */
export function addressesAnAction(address: string): boolean {
  const url = URL.parse(address);
  if (!url) return false;
  const commands = [...url.searchParams].map(([key, value]) =>
    /^(action|do|op|cmd|_?method|task)$/i.test(key) ? value : key,
  );
  return [...url.pathname.split("/").slice(-2), ...commands]
    .map((part) => plain(part.replace(/\.\w+$/, "")).split(/[\s_-]+/))
    .some((parts) => parts.length <= 2 && (VERB.test(parts.join(" ")) || parts[0] === "cancel"));
}
