//! Numbers for strings.

use std::sync::Arc;

use foldhash::HashMap;

/// Numbers strings in order of first appearance.
#[derive(Debug, Clone, Default)]
pub(crate) struct Symbols {
    codes: HashMap<Arc<str>, u32>,
    names: Vec<Arc<str>>,
}

impl Symbols {
    pub fn add(&mut self, name: &str) -> u32 {
        self.code(name).unwrap_or_else(|| {
            let (name, code) = (Arc::<str>::from(name), self.names.len() as u32);
            self.codes.insert(name.clone(), code);
            self.names.push(name);
            code
        })
    }

    pub fn code(&self, name: &str) -> Option<u32> {
        self.codes.get(name).copied()
    }

    pub fn name(&self, code: u32) -> &str {
        &self.names[code as usize]
    }
}

/// The distinct `values` in alphabetical order, and the place of each value among them.
pub(crate) fn encode(
    values: impl IntoIterator<Item = impl AsRef<str>>,
) -> (Arc<[String]>, Vec<u32>) {
    let mut symbols = Symbols::default();
    let mut codes: Vec<u32> = values
        .into_iter()
        .map(|value| symbols.add(value.as_ref()))
        .collect();
    let mut order: Vec<u32> = (0..symbols.names.len() as u32).collect();
    order.sort_unstable_by_key(|&code| symbols.name(code));
    let mut places = vec![0; order.len()];
    for (place, &code) in (0..).zip(&order) {
        places[code as usize] = place;
    }
    for code in &mut codes {
        *code = places[*code as usize];
    }
    let names = order.iter().map(|&code| symbols.name(code).to_owned());
    (names.collect(), codes)
}

/// The place of `name` among sorted `names`.
pub(crate) fn place(names: &[String], name: &str) -> Option<usize> {
    names.binary_search_by_key(&name, String::as_str).ok()
}
