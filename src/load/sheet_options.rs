//! What a caller may say about a sheet, and which files are sheets.

/// How to read a sheet (CSV, TSV, XLSX or ODS), where the file itself does not say.
///
/// Most sheets need none of this. The values are checked when a sheet is read.
///
/// ```
/// use oddsmith::SheetOptions;
///
/// let options = SheetOptions::new().sheet("Goblin").column("outcome", "Ref").out_of("10000");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct SheetOptions {
    pub(crate) sheet: Option<String>,
    /// A key, such as `outcome`, and the header of the column that holds it.
    pub(crate) columns: Vec<(String, String)>,
    pub(crate) header_row: Option<u64>,
    pub(crate) first_row: Option<u64>,
    pub(crate) mode: Option<String>,
    pub(crate) out_of: Option<String>,
    pub(crate) encoding: Option<String>,
    pub(crate) layout: Option<String>,
}

impl SheetOptions {
    /// Leaves everything to the file.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads only this sheet of a workbook.
    pub fn sheet(mut self, name: &str) -> Self {
        self.sheet = Some(name.to_owned());
        self
    }

    /// Reads `key`, such as `outcome` or `chance`, from the column with this header or, if no
    /// column has it, with this letter. An empty header says that no column holds `key`.
    /// Several columns may name a `table` together, as in `monster+rank`.
    pub fn column(mut self, key: &str, header: &str) -> Self {
        self.columns.push((key.to_owned(), header.to_owned()));
        self
    }

    /// The row that holds the headers, counted from 1. Row 0 says that there is none, so that
    /// columns go by their letters.
    pub fn header_row(mut self, row: u64) -> Self {
        self.header_row = Some(row);
        self
    }

    /// The first row of data, counted from 1.
    pub fn first_row(mut self, row: u64) -> Self {
        self.first_row = Some(row);
        self
    }

    /// The mode of tables that name none, such as `independent`.
    pub fn mode(mut self, mode: &str) -> Self {
        self.mode = Some(mode.to_owned());
        self
    }

    /// What bare chances are divided by, such as `100` or `10000`, in tables that do not say.
    pub fn out_of(mut self, whole: &str) -> Self {
        self.out_of = Some(whole.to_owned());
        self
    }

    /// The encoding of a CSV or TSV file, such as `gbk`, `big5` or `windows-1252`.
    pub fn encoding(mut self, label: &str) -> Self {
        self.encoding = Some(label.to_owned());
        self
    }

    /// The shape of the sheet: `long`, `wide`, `packed`, `matrix`, `matrix-by-column` or `lists`,
    /// or the order of a packed entry's fields, such as `item:count:weight`.
    pub fn layout(mut self, layout: &str) -> Self {
        self.layout = Some(layout.to_owned());
        self
    }

    pub(crate) fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// How a ZIP archive starts, and so XLSX and ODS.
pub(crate) const ZIP: &[u8] = b"PK\x03\x04";
/// How a compound file starts: an old `.xls`, or an encrypted `.xlsx`.
pub(crate) const COMPOUND: &[u8] = b"\xd0\xcf\x11\xe0";

/// The extensions of sheets that are text.
const TEXTS: [&str; 5] = ["csv", "tsv", "tab", "txt", "psv"];
/// The extensions of workbooks, with those that are recognised only to be refused by cause.
const WORKBOOKS: [&str; 11] =
    ["xlsx", "xlsm", "xltx", "xltm", "ods", "ots", "fods", "xls", "xlsb", "numbers", "et"];

fn has_extension(name: &str, extensions: &[&str]) -> bool {
    let Some((_, extension)) = name.rsplit_once('.') else { return false };
    extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
}

/// Whether a file's name promises a workbook.
pub(crate) fn is_named_as_workbook(name: &str) -> bool {
    has_extension(name, &WORKBOOKS)
}

/// Whether a file is a sheet, and not TOML.
pub(crate) fn is_sheet(name: &str, bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP)
        || bytes.starts_with(COMPOUND)
        || has_extension(name, &TEXTS)
        || is_named_as_workbook(name)
}
