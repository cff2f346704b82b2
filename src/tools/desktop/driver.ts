/** Each program that the driver needs, with its Debian package. */
export const PACKAGES: Readonly<Record<string, string>> = {
  Xvfb: "xvfb",
  xkbcomp: "x11-xkb-utils",
  xdotool: "xdotool",
  xwininfo: "x11-utils",
};

/**
 * The bash script that runs in the sandbox. Its arguments are a display's number, the screen's size and the application.
 * A request is one line of words, which are never evaluated. A reply is `STATUS LENGTH`, a newline and so many bytes.
 * The first reply comes unasked: 127 names the programs that are missing, and 126 says that the application is.
 *
 * The frame, the display's cookie and the application's exit code are in files that are unlinked once open, so that
 * nothing stays on disk after a kill. The frame leaves over the pipe, so the host opens no path that a sandbox controls.
 */
export const DRIVER = String.raw`
export LANG=C.UTF-8 DISPLAY=:$1 XAUTHORITY=/proc/$$/fd/3
unset WAYLAND_DISPLAY
size=$2 frame=/proc/$$/fd/4 ending=/proc/$$/fd/5
shift 2

reply() { local LC_ALL=C; printf '%s %s\n%s' "$1" "${"$"}{#2}" "$2"; }
run() { local out; out=$("$@" 2>&1 </dev/null); reply $? "$out"; }

missing=$(for name in ${Object.keys(PACKAGES).join(" ")}; do command -v $name >/dev/null || echo $name; done)
[ -z "$missing" ] || { reply 127 "$missing"; exit; }
type -P -- "$1" >/dev/null || { reply 126 ""; exit; }

folder=$(mktemp -d) || exit
{ printf '\377\377\0\0\0\0\0\022MIT-MAGIC-COOKIE-1\0\020'; head -c 16 /dev/urandom; } >"$folder/cookie"
exec 3<"$folder/cookie" 5>"$folder/ending"
read -r ready < <(exec Xvfb $DISPLAY -screen 0 "$size"x24 -auth $XAUTHORITY -fbdir "$folder" -displayfd 6 \
  -nolisten tcp -nolisten unix -nocursor -noreset -s 0 6>&1 </dev/null >"$folder/log" 2>&1)
[ -n "$ready" ] && exec 4<"$folder/Xvfb_screen0"
log=$(tail -c 1000 "$folder/log")
rm -rf "$folder"
[ -n "$ready" ] || { reply 1 "$log"; exit; }
bytes=$(wc -c <$frame)
( (exec -- "$@") </dev/null >&2 3<&- 4<&- 5>&-; echo $? >&5 ) >&2 &
reply 0 ""

# The root window comes first, and the rest from the bottom up. Menus and tooltips are left out.
windows() {
  local id line facts title
  echo "focus $(xdotool getwindowfocus -f)"
  for id in $(xdotool search --onlyvisible --maxdepth 1 --name '' | head -n 100); do
    facts=
    while read -r line; do
      case $line in
        "Absolute upper-left "[XY]:* | Width:* | Height:*) facts+=" ${"$"}{line##* }" ;;
        "Override Redirect State: yes") continue 2 ;;
      esac
    done < <(xwininfo -id $id -stats)
    title=$(xdotool getwindowname $id | head -c 1000)
    echo "window $id$facts ${"$"}{title//$'\n'/ }"
  done
} 2>/dev/null
keymap() { xkbcomp -w 0 - $DISPLAY <<<"$*"; }
pulse() { echo "$(cksum <$frame) $(head -c 10 $ending)"; }

while read -r verb rest; do
  read -r -a words <<<"$rest"
  case $verb in
    frame) echo 0 $bytes; cat $frame /dev/zero 2>/dev/null | head -c $bytes ;;
    xdotool | windows | keymap | pulse) run $verb "${"$"}{words[@]}" ;;
  esac
done
`;
