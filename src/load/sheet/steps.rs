//! The steps in a cell of `do`.

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether text starts as a step does, and not as a remark.
pub(super) fn is_step(text: &str) -> bool {
    let rest = text.trim_start_matches(|c| is_name(c) || c == '.');
    let (word, rest) = (&text[..text.len() - rest.len()], rest.trim_start());
    let assigns = |rest: &str| rest.trim_start_matches(['+', '-', '*']).starts_with('=');
    match word {
        "" => false,
        "refill" if rest.starts_with('(') => true,
        "let" | "if" | "for" => rest.contains('=') || rest.contains("refill("),
        _ => assigns(rest),
    }
}

/// The steps between semicolons and line ends, but for those in brackets or after a `let` within
/// a formula. A `let` that starts a step is a step of its own.
pub(super) fn split(text: &str) -> Vec<String> {
    let (mut steps, mut step) = (Vec::new(), String::new());
    let (mut depth, mut lets) = (0usize, 0usize);
    let mut before = ' ';
    for (at, c) in text.char_indices() {
        let c = if c == '；' { ';' } else { c };
        let is_let = text[at..].strip_prefix("let").is_some_and(|rest| {
            rest.starts_with(char::is_whitespace) && rest.trim_start().starts_with(is_name)
        });
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            'l' if is_let && !is_name(before) && !step.trim().is_empty() => lets += 1,
            ';' if lets > 0 => lets -= 1,
            '\n' | '\r' if lets > 0 || step.trim_end().ends_with(';') => {}
            ';' | '\n' | '\r' => {
                steps.push(std::mem::take(&mut step));
                before = ' ';
                continue;
            }
            _ => {}
        }
        step.push(if c.is_control() { ' ' } else { c });
        before = c;
    }
    let steps = steps.iter().chain([&step]).map(|step| step.trim().to_owned());
    steps.filter(|step| !step.is_empty()).collect()
}
