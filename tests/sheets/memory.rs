//! Steps, families, labels and lookups in sheets.

use oddsmith::Loader;

use crate::writers::xlsx;
use crate::{Loaded, csv};

/// A TOML file that includes `sheet` with these keys, and goes on with `rest`.
fn including(keys: &str, sheet: impl AsRef<[u8]>, rest: &str) -> Loaded {
    let toml = format!("include = [{{ file = \"a.csv\"{keys} }}]\n{rest}");
    let loader = Loader::new().files(|_| Ok(sheet.as_ref().to_vec()));
    Loaded(loader.load_bytes("a.toml", toml.as_bytes()))
}

fn lists(sheet: impl AsRef<[u8]>) -> Loaded {
    let table = r#"tables.tap.rows = [{ outcome = "up", chance = "up[13]" }]"#;
    including(", layout = \"lists\"", sheet, table)
}

#[test]
fn steps_are_split_but_formulas_are_not() {
    let sheet = "item,weight,do\na,1,\"x += 1; y = let a = 1d6; a * a\nlet b = 2;\nx -= (let c = b; c)\"\nb,1,-\n";
    including("", sheet, "state = { x = 0, y = 0 }").holds(&[
        r#""x += 1""#,
        r#""y = let a = 1d6; a * a""#,
        r#""let b = 2""#,
        r#""x -= (let c = b; c)""#,
    ]);
    including("", sheet.replace("x += 1", "z += 1"), "state = { x = 0, y = 0 }")
        .refused(&["cell C2", "`z`"]);
    csv("item,weight,mode,do\na,1,bag,refill(drops)\nb,1,,\n").holds(&["refill(drops)"]);
}

#[test]
fn steps_in_a_row_of_their_own_are_named() {
    let notes = |rows: &str| {
        let sheet = format!("table,item,weight,do\n{rows}\n,b,1,\n");
        including("", sheet, "state = { x = 0 }").document().notes().to_vec()
    };
    let ignored = |rows: &str| {
        let cure = "a row's steps go in its one `do` cell, between semicolons";
        format!("a.csv: ignored the `do` of {rows} ({cure})")
    };
    assert_eq!(notes("t,a,1,x += 1\n,,,x += 2\nt,,,x++"), [ignored("rows 3 `x += 2`, 4 `t`")]);
    assert_eq!(
        notes("t,a,1,\n,,,x += 2"),
        [ignored("row 3 `x += 2`"), "a.csv: ignored column D `do`".into()]
    );
    assert_eq!(
        notes("t,a,1,x += 1\n## old,,,x += 2\nt,,,-"),
        ["a.csv: skipped row 3 `## old` (comment)"]
    );
    let last = "item,weight,do\na,1,x += 1\n,,x = 1 + 2 + 3\n";
    including(", columns = { do = \"do\" }", last, "state = { x = 0 }")
        .notes(&[&ignored("row 3 `x = 1 + 2 + 3`")]);
}

#[test]
fn a_column_that_cannot_be_read_as_named_is_not_called_missing() {
    let sheet = "id,item1,weight1,item2,weight2,do\nx,a,1,b,2,x += 1\n";
    including(", columns = { do = \"do\" }", sheet, "state = { x = 0 }")
        .refused(&["column `do` cannot be"]);
    including(", columns = { count = \"Count\" }", "item,weight,Count,\n,,Min,Max\na,1,1,2\n", "")
        .refused(&["column `Count` cannot be"]);
    including(", columns = { chance = \"%\" }", "item,weight,#\na,1,1\n", "")
        .refused(&["there is no column `%`"]);
}

#[test]
fn tables_take_no_repeats_families_and_labels() {
    let sheet = "table,No repeats,item,weight,Family,Label\nx,Roll,,,,Affixes\n,,a,1,fire,Hot\n,,b,1,fire,\ny,,c,1,ice,\n";
    let loaded = csv(sheet).holds(&[
        "label = \"Affixes\"",
        "no_repeats = \"roll\"",
        "family = \"fire\", label = \"Hot\"",
    ]);
    assert!(!loaded.document().export().contains("ice"));
    csv(sheet.replace("y,,", "y,always,")).refused(&["cell B5", "always"]);
    csv("id,no_repeats,item1,weight1\nx,cycle,a,1\n").holds(&["no_repeats = \"cycle\""]);
}

#[test]
fn columns_that_mean_something_else_change_nothing() {
    let plain = csv("item,weight\na,1\nb,3\n").document().export();
    for (header, cell) in [
        ("Family", "Rosaceae"),
        ("Do", "ask Ann"),
        ("Do", "price = 5"),
        ("No repeats", "yes"),
        ("Label", "#REF!"),
        ("Family,Family", "p,q"),
    ] {
        let loaded = csv(format!("item,weight,{header}\na,1,{cell}\nb,3,{cell}\n"))
            .notes(&["ignored column"]);
        assert_eq!(loaded.document().export(), plain, "{header}");
    }
}

#[test]
fn columns_beside_whole_numbers_are_lookups() {
    lists("Ladder\nstar;up (%);Meso cost;Notes\n12;40;1.230,5;new 2\n13;37,5;;\n")
        .gives("up 3/8")
        .holds(&["12 = \"40%\"", "Meso_cost = { 12 = \"1230.5\" }"])
        .notes(&["D `Notes`", "lookup `Meso_cost`"]);
    lists("star,up\n12,40%\n13,3/8\n").gives("up 3/8");
    lists("star,up,Name\n13,3/8,Sword +1\n").gives("up 3/8").notes(&["C `Name`"]);
    lists("star,up (万分比)\nint,int\n13,3750\n").gives("up 3/8");
    lists("star,up (1 in N)\n13,8\n").gives("up 1/8");
    lists(xlsx("star|up\n13|<c s=\"1\"><v>0.375</v></c>")).gives("up 3/8");
    lists("star,up\n13,5%\n13,6%\n").refused(&["cell A3", "row 2"]);
    lists("star,up\n13,5%\n13.5,6%\n").refused(&["cell A3", "whole numbers"]);
    lists("star,up\n12,5%\n13,#REF!\n").refused(&["cell B3"]);
}
