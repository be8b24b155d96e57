"""Writes a workbook of many number formats, and records what LibreOffice shows for it.

    python make.py    # needs openpyxl, and LibreOffice's `soffice` on the path

openpyxl writes many-openpyxl.xlsx. LibreOffice saves that as many.xlsx and many.ods, and the first
sheet's cells as they are shown as many.tsv. Each row has a chance in a table of its own, under
`Chance (‰)`, and the chance that a person reads there. Each one that is to be refused has a sheet.
"""

import subprocess
import tempfile
from pathlib import Path
from typing import Literal

from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.formatting.rule import Rule
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat

Operator = Literal["lessThan", "greaterThan", "between", "notBetween"]

FORMATS: list[tuple[str, float, str]] = [
    ("General", 12.5, "1/80"),
    ("@", 12.5, "1/80"),
    ("#,##0.00", 12.5, "1/80"),
    ("0.00E+00", 0.125, "1/8000"),
    ("##0.0E+0", 125, "1/8"),
    ('_(* #,##0.00_);_(* \\(#,##0.00\\);_(* "-"??_);_(@_)', 12.5, "1/80"),
    ('_(* #,##0.00_);_(* \\(#,##0.00\\);_(* "-"??_);_(@_)', 0, "0"),
    ("0.0_%", 12.5, "1/80"),
    ("0%", 0.25, "1/4"),
    ("0.00%", 0.005, "1/200"),
    ("0.0\\ %", 0.005, "1/200"),
    ("%0.0", 0.005, "1/200"),
    ("[Blue][$-409]0.0%", 0.005, "1/200"),
    ("[Color10]0.0%;[Red]-0.0%", 0.005, "1/200"),
    ('0.0%" a kill"', 0.005, "1/200"),
    ('"~"0.0%', 0.005, "1/200"),
    ("0.0%;@", 0.005, "1/200"),
    ('0.0"%"', 0.5, "1/200"),
    ("0.0\\%", 0.5, "1/200"),
    ('0.0" %"', 0.5, "1/200"),
    ('"%"0.0', 0.5, "1/200"),
    ('General"%"', 0.5, "1/200"),
    ("General\\%", 0.5, "1/200"),
    ('0.0"％"', 0.5, "1/200"),  # noqa: RUF001
    ("0.0％", 0.5, "1/200"),  # noqa: RUF001
    ('0.0"﹪"', 0.5, "1/200"),
    ('0.0"٪"', 0.5, "1/200"),
    ("0.0[$%-409]", 0.5, "1/200"),
    ('0.0"% (days; hours)"', 0.5, "1/200"),
    ('0"‰"', 5, "1/200"),
    ("0‰", 5, "1/200"),
    ('0"‱"', 50, "1/200"),
    ('0" bp"', 50, "1/200"),
    ("0\\ \\b\\p\\s", 50, "1/200"),
    ('0.0" percent"', 0.5, "1/200"),
    ('0" ppm"', 5000, "1/200"),
    ('"万分之"0', 50, "1/200"),
    ('0"/256"', 8, "1/32"),
    ('0" in 256"', 8, "1/32"),
    ('0" out of 10,000"', 50, "1/200"),
    ('"1 in "0', 40, "1/40"),
    ('"1 in "#,##0', 5000, "1/5000"),
    ('"1 in "0.0', 2.5, "2/5"),
    ('"1 in "General', 40, "1/40"),
    ('"3 in "0', 40, "3/40"),
    ('"1/"0', 40, "1/40"),
    ("\\1\\/0", 40, "1/40"),
    ('0"分の1"', 40, "1/40"),
    ('"1 in "0,"k"', 5000, "1/5000"),
    ("# ?/?", 0.125, "1/8"),
    ("# ?/?", 1 / 3, "1/3"),
    ("# ?/?", 12.5, "1/80"),
    ("?/???", 5 / 762, "5/762"),
    ("?/?", 1, "1"),
    ("0/0", 0.125, "1/8"),
    ("#/###", 1 / 128, "1/128"),
    ("0/2000", 0.005, "1/200"),
    ("?/384", 5 / 384, "5/384"),
    ("# ??/100", 0.25, "1/4"),
    ('# ?/?"%"', 12.5, "1/8"),
    ("0.0,", 12500, "1/80"),
    ("0.0,,", 12500000, "1/80"),
    ('0.0,"%"', 12500, "1/8"),
    ("0.0,%", 125, "1/8"),
    ('0.0,"K"', 500, "1/2"),
    ('0\\.00"%"', 1250, "1/8"),
    ('0.0%;-0.0%;"-"', 0.005, "1/200"),
    ('0.0%;-0.0%;"-"', 0, "0"),
    ('"1 in "0;;"never"', 0, "0"),
    ('[<0.0001]"<0.01%";0.00%', 0.005, "1/200"),
    ('[<0.0001]"<0.01%";0.00%', 0.00005, "1/20000"),
    ('[=1]"always";0.0%', 1, "1"),
    ('[<1]0.0%;0.0"%"', 0.5, "1/2"),
    ('[<1]0.0%;0.0"%"', 5, "1/20"),
    ('[>1]"1 in "0;0.0%', 40, "1/40"),
    ('[>1]"1 in "0;0.0%', 1, "1"),
    ('[>=100]0"‱";[>=10]0"‰";0"%"', 100, "1/100"),
    ('[>=100]0"‱";[>=10]0"‰";0"%"', 20, "1/50"),
    ('[>=100]0"‱";[>=10]0"‰";0"%"', 5, "1/20"),
    ("[<>5]0.0%;0", 5, "1/200"),
    ("[<=1]0%;General", 5, "1/200"),
    ("[<1]0%", 5, "1/200"),
    ('0" tries"', 40, "refused"),
    ('"1:"0', 40, "refused"),
    ('0" to 1"', 40, "refused"),
    ('"x"0.0', 0.5, "refused"),
    ('"$"0.00', 0.5, "refused"),
    ("0.00[$€-407]", 0.5, "refused"),
    ('0"0%"', 5, "refused"),
    ('0%" of 10%"', 0.5, "refused"),
    ("0\\-0", 15, "refused"),
    (";;;", 0.5, "refused"),
    ('"rare"', 0.5, "refused"),
    ("d-mmm", 40, "refused"),
    ("[h]:mm", 0.5, "refused"),
]

# The cell's own format, its value, and a rule: its operator (or none for a formula), operands
# and format. The text that LibreOffice exports leaves such rules out.
CONDITIONAL: list[tuple[str, float, Operator | None, list[str], str, str]] = [
    ("0.0%", 40, "greaterThan", ["1"], '"1 in "0', "1/40"),
    ("0.0%", 0.5, "greaterThan", ["1"], '"1 in "0', "1/2"),
    ("General", 0.5, "between", ["0", "1"], "0.0%", "1/2"),
    ("General", 0.5, "notBetween", ["0", "1"], "0.0%", "1/2000"),
    ("0%", 0.005, None, ["LEN($A$1)>1"], "0.000%", "1/200"),
    ("0.0%", 0.5, None, ["LEN($A$1)>1"], '0.0"%"', "refused"),
    ("0.0%", 40, None, ["{cell}>=1"], '"1 in "0', "1/40"),
    ("0.0%", 0.5, None, ["${cell}>=1"], '"1 in "0', "1/2"),
    ("0.0%", 0.5, "lessThan", ["1"], ";;;", "1/2"),
]


def write(path: Path) -> None:
    book = Workbook()
    understood = book.worksheets[0]
    understood.title = "Understood"

    def add(code: str, value: float, meant: str) -> Cell:
        is_refused = meant == "refused"
        sheet = book.create_sheet(f"Refused{len(book.worksheets)}") if is_refused else understood
        if sheet.max_column == 1:
            sheet.append(["Table", "Item", "Chance (‰)", "Reads as", "Format"])
        row = sheet.max_row + 1
        sheet.append([f"t{row}", "x", value, meant, f"as {code}"])
        cell: Cell = sheet[f"C{row}"]
        cell.number_format = code
        return cell

    for code, value, meant in FORMATS:
        add(code, value, meant)
    for number, (code, value, operator, operands, other, meant) in enumerate(CONDITIONAL):
        cell = add(code, value, meant)
        formula = [operand.format(cell=cell.coordinate) for operand in operands]
        style = DifferentialStyle(numFmt=NumberFormat(300 + number, other))
        if operator is None:
            rule = Rule("expression", formula=formula, dxf=style)
        else:
            rule = Rule("cellIs", operator=operator, formula=formula, dxf=style)
        book[cell.parent.title].conditional_formatting.add(cell.coordinate, rule)
    book.save(path)


def main() -> None:
    here = Path(__file__).parent
    source = here / "many-openpyxl.xlsx"
    write(source)
    # Tabs, no quotes, UTF-8, and cells as they are shown.
    shown = "tsv:Text - txt - csv (StarCalc):9,,76,1,,0,false,true,true"
    with tempfile.TemporaryDirectory() as folder:
        for target in ["ods", "xlsx", shown]:
            profile = f"-env:UserInstallation={Path(folder).as_uri()}/profile"
            command = ["soffice", profile, "--headless", "--convert-to", target]
            subprocess.run([*command, "--outdir", folder, source], check=True)
        for made in Path(folder).glob("many-openpyxl.*"):
            (here / f"many{made.suffix}").write_bytes(made.read_bytes())


if __name__ == "__main__":
    main()
