// In this folder: fairlead run "Plot the top ten products in sales.csv"
// The model is scripted, mistake and all. Pass --model PROVIDER/MODEL for a real one. The commands are real, and need Python.
import { defineConfig } from "fairlead";
import { scriptedModel } from "fairlead/testing";

const plot = `import csv
from collections import Counter

totals = Counter()
with open("sales.csv", newline="") as file:
    for row in csv.DictReader(file):
        totals[row["product"]] += float(row["revenue"])

top = totals.most_common(10)
with open("top-ten.svg", "w") as svg:
    svg.write('<svg xmlns="http://www.w3.org/2000/svg" width="600" height="310" font-family="sans-serif" font-size="14">')
    for place, (product, total) in enumerate(top):
        y, width = 10 + 30 * place, 400 * total / top[0][1]
        svg.write(f'<text x="10" y="{y + 15}">{product}</text>')
        svg.write(f'<rect x="110" y="{y}" width="{width:.0f}" height="20" fill="steelblue"/>')
        svg.write(f'<text x="{116 + width:.0f}" y="{y + 15}">{total:,.0f}</text>')
    svg.write("</svg>")
print(f"{top[0][0]} leads with {top[0][1]:,.0f}.")
`;

const run = { tool: "shell", input: { command: "python3 plot.py" } };
const mend = { path: "plot.py", oldText: 'float(row["revenue"])', newText: 'float(row["revenue"].replace(",", ""))' };

export default defineConfig({
  builtins: ["files", "shell"],
  model: scriptedModel(({ step, results }) => {
    if (step === 0) return { calls: [{ tool: "write_file", input: { path: "plot.py", content: plot } }, run] };
    const output = results.at(-1) ?? "";
    if (output.includes("ValueError"))
      return { text: "The amounts have commas in them.", calls: [{ tool: "edit_file", input: mend }, run] };
    const finding = /.* leads with .*/.exec(output);
    return finding ? `${finding[0]} The chart is in top-ten.svg.` : `That did not work: ${output}`;
  }),
});
