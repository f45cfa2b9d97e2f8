//! The calls that `suites/python.py` makes from Python.

use lexometry::{
    association::{Collocates, Ngrams},
    concordance::{Key, Query},
};

fn main() {
    let mut criterion = support::criterion().configure_from_args();
    let english = support::english();
    let (plain, cql) = (
        |text| Query::parse(text).unwrap(),
        |text| Query::cql(text).unwrap(),
    );
    let mut bench = |name: &str, call: &dyn Fn() -> usize| {
        criterion.bench_function(name, |b| b.iter(call));
    };

    bench("count, rare", &|| {
        plain("dialog box").count(&english).unwrap()
    });
    bench("count, CQL", &|| {
        cql("'the' []{0,3} 'of'").count(&english).unwrap()
    });
    bench("kwic, rare", &|| {
        plain("dialog box").find(&english).unwrap().len()
    });
    bench("kwic, wildcard", &|| {
        plain("*ation").find(&english).unwrap().len()
    });
    bench("kwic, sorted", &|| {
        let hits = plain("water").find(&english).unwrap();
        hits.sort_by([Key::Right]).unwrap().len()
    });
    bench("collocates", &|| {
        let hits = plain("water").find(&english).unwrap();
        Collocates::new()
            .min_frequency(2)
            .of(&english, &hits)
            .unwrap()
            .len()
    });
    bench("ngrams", &|| {
        let finder = Ngrams::new().max_len(2).min_frequency(50);
        finder.find(&english).unwrap().len()
    });
}
