"""Writes a large sheet of drop groups, or reads one with openpyxl.

Usage: workbooks.py write|read FILE ROWS
"""

import sys
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

Row = tuple[str | int, ...]

GROUP = 100
ITEMS = 5000
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
OPEN = "urn:oasis:names:tc:opendocument:xmlns"


def rows(count: int) -> Iterator[Row]:
    """One table that leads to groups of 100 items, whose weights total alike."""
    yield ("Table", "Item", "Then", "Weight")
    groups = count // (GROUP + 1)
    for group in range(groups):
        yield ("world", "", group + 1, 1 + group % 9)
    for row in range(count - groups):
        group = min(row // GROUP, groups - 1)
        yield (group + 1, f"item {row * 7 % ITEMS}", 0, 1 + row * 37 % GROUP)


def pack(path: Path, parts: dict[str, Iterable[str]]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, pieces in parts.items():
            archive.writestr(name, "".join(pieces))


def links(*targets: tuple[str, str]) -> Iterator[str]:
    yield f'<Relationships xmlns="{PACKAGE}/relationships">'
    for kind, target in targets:
        yield f'<Relationship Id="{kind}" Type="{OFFICE}/{kind}" Target="{target}"/>'
    yield "</Relationships>"


def write_xlsx(path: Path, count: int) -> None:
    """As Excel writes it: shared strings, and a name on every cell."""
    strings: dict[str, int] = {}

    def sheet() -> Iterator[str]:
        yield f'<worksheet xmlns="{SHEET}"><dimension ref="A1:D{count + 1}"/><sheetData>'
        for number, row in enumerate(rows(count), 1):
            yield f'<row r="{number}" spans="1:4">'
            for letter, value in zip("ABCD", row, strict=True):
                if isinstance(value, int):
                    yield f'<c r="{letter}{number}"><v>{value}</v></c>'
                elif value:
                    index = strings.setdefault(value, len(strings))
                    yield f'<c r="{letter}{number}" t="s"><v>{index}</v></c>'
            yield "</row>"
        yield "</sheetData></worksheet>"

    cells = ["".join(sheet())]
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml"
    parts: dict[str, Iterable[str]] = {
        "[Content_Types].xml": [
            f'<Types xmlns="{PACKAGE}/content-types">',
            f'<Override PartName="/xl/workbook.xml" ContentType="{kind}.sheet.main+xml"/>',
            f'<Override PartName="/xl/text.xml" ContentType="{kind}.sharedStrings+xml"/>',
            "</Types>",
        ],
        "_rels/.rels": links(("officeDocument", "xl/workbook.xml")),
        "xl/_rels/workbook.xml.rels": links(
            ("worksheet", "drops.xml"), ("sharedStrings", "text.xml")
        ),
        "xl/workbook.xml": [
            f'<workbook xmlns="{SHEET}" xmlns:r="{OFFICE}"><sheets>',
            '<sheet name="Drops" sheetId="1" r:id="worksheet"/></sheets></workbook>',
        ],
        "xl/drops.xml": cells,
        "xl/text.xml": [
            f'<sst xmlns="{SHEET}">',
            *(f"<si><t>{text}</t></si>" for text in strings),
            "</sst>",
        ],
    }
    pack(path, parts)


def ods_content(count: int) -> Iterator[str]:
    names = (f'xmlns:{name}="{OPEN}:{name}:1.0"' for name in ("office", "table", "text"))
    yield f"<office:document-content {' '.join(names)}><office:body><office:spreadsheet>"
    yield '<table:table table:name="Drops">'
    for row in rows(count):
        yield "<table:table-row>"
        for value in row:
            typed = f'"float" office:value="{value}"' if isinstance(value, int) else '"string"'
            yield f"<table:table-cell office:value-type={typed}>"
            yield f"<text:p>{value}</text:p></table:table-cell>"
        yield "</table:table-row>"
    yield "</table:table></office:spreadsheet></office:body></office:document-content>"


def main() -> None:
    action, path, count = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    if action == "read":
        import openpyxl  # type: ignore[import-untyped, unused-ignore]

        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
        assert sum(1 for _ in book["Drops"].values) == count + 1
    elif path.suffix == ".xlsx":
        write_xlsx(path, count)
    elif path.suffix == ".ods":
        pack(path, {"content.xml": ods_content(count)})
    else:
        path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows(count)))


if __name__ == "__main__":
    main()
