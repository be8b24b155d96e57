//! `oddsmith-bindgen ENGINE.wasm FOLDER` writes the engine with its JavaScript and its types.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [engine, folder] = &arguments[..] else {
        return Err("give the engine and a folder".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen
        .input_path(engine)
        .out_name("oddsmith")
        .typescript(true)
        .remove_name_section(true)
        .web(true)?;
    Ok(bindgen.omit_default_module_path(true).generate(folder)?)
}
