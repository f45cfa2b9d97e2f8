//! The commonest abbreviations of common languages, which a short text could not teach.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::Language;

/// How the period of an abbreviation stands to the end of a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Abbreviation {
    /// It belongs to what follows, like `Mr.`, and never ends a sentence.
    Leading,
    /// It is an abbreviation only before a number, like `No.`.
    BeforeNumber,
    /// It ends a sentence before a word that only the start of one would capitalise.
    Plain,
    /// It closes a phrase, like `etc.`, and ends a sentence before any capital.
    Trailing,
    /// A capital letter.
    Initial,
}

/// For each language its leading, before-number, plain and trailing abbreviations, with `|` between
/// the kinds. One in lower case also stands for its capitalised form. Those under `*` hold in any
/// language, and text of no named language gets English's too.
const LISTS: &[(&str, &str)] = &[
    (
        "*",
        "Mr Mrs Ms Dr Prof St Mme Mlle Sra cf vs viz e.g i.e bzw vgl | nr no pp p vol fig art tel ca op | Jr Sr Hr Inc Ltd Co Corp Bros al Ph.D | etc",
    ),
    (
        "en",
        "Messrs Drs Mt Ft Gen Rev Hon Capt Col Lt Sgt Maj Adm Cmdr Gov Sen Rep Pres Fr approx esp incl v | nos vols figs ch chap sec sect para eq ed ext est ref jan feb mar apr jun jul aug sep sept oct nov dec | Ave Blvd Rd Dept Univ Assn Esq Calif Fla Mass Jan Feb Aug Sept Oct Nov Dec eds ibid |",
    ),
    (
        "de",
        "Hr Fr Hl Dipl Ing z.B d.h ggf evtl inkl exkl sog bspw insb zzgl gem geb gest ehem lt ca | abs abb bd kap tab anm jan feb apr aug sept okt nov dez | Str Mio Mrd Jh Chr Hrsg Aufl Abt Tsd max min allg engl franz lat dt | usw",
    ),
    (
        "fr",
        "M MM Mmes Mgr Me Pr Ste av apr env ex | chap éd janv févr avr juil sept oct nov déc | bd boul coll dir trad hab J.-C |",
    ),
    (
        "es",
        "Sr Sres Srta Dña Ud Uds Dra Lic Ing Excmo Sto Sta Gral Avda Av ej aprox EE | pág págs núm cap ene feb abr ago sept oct nov dic | UU Cía Dpto ed |",
    ),
    (
        "pt",
        "Sr Srs Srta Dra Profa Eng Exmo Exma Sto Sta Av Gen ex aprox | pág págs núm cap séc jan fev abr ago set out nov dez | Ltda Cia ed |",
    ),
    ("ca", "Sr Srs Dra Av ex aprox | pàg núm cap | ed |"),
    (
        "it",
        "sig sigg sig.ra dott dott.ssa prof prof.ssa avv ing arch geom rag mons gen On cfr es | pag pagg cap sec n | ed | ecc",
    ),
    (
        "ro",
        "dl dna dra dr prof Sf str bd ex aprox | pag alin sec | jud mil mld |",
    ),
    (
        "nl",
        "dhr mevr mw mr dr drs ir ing prof bijv bv o.a m.n d.w.z ca zgn resp incl excl | blz jan feb apr aug sept okt nov dec | jl e.a | enz",
    ),
    (
        "sv",
        "t.ex bl.a s.k dvs resp inkl exkl jfr prof | kl kap sid jan feb apr aug sept okt nov dec | kr milj st | osv m.m m.fl",
    ),
    (
        "da",
        "hr fr dr prof f.eks bl.a dvs pga inkl ekskl jf iflg vedr hhv ca | kl kap stk jan feb apr aug sept okt nov dec | kr mio mia pct | osv m.m m.fl",
    ),
    (
        "no",
        "dr prof f.eks bl.a dvs pga inkl ekskl jf evt hhv ca | kl kap jan feb apr aug sept okt nov des | kr mill mrd | osv m.m m.fl",
    ),
    (
        "fi",
        "esim mm ns ks vrt prof toim synt | klo | milj mrd eaa jaa | jne ym yms tms",
    ),
    (
        "pl",
        "prof dr inż mgr ks św gen płk ul al pl np tzw tj tzn m.in ok im woj ur zm pt ds | godz str ust poz rys | tys mln mld wyd ang | itd itp",
    ),
    (
        "cs",
        "Ing Mgr Bc MUDr JUDr PhDr RNDr doc prof sv např tzv tj resp mj popř ul nám | str odst čl obr | tis mil mld stol hod | atd apod",
    ),
    (
        "sk",
        "Ing Mgr Bc MUDr JUDr doc prof sv napr tzv resp ul nám | str ods čl obr | tis mil mld hod | atď",
    ),
    (
        "hu",
        "dr prof id ifj özv pl kb ún ill ld | jan febr márc ápr jún júl aug szept okt nov dec | Kft Zrt Bt Rt sz | stb",
    ),
    (
        "tr",
        "Doç Yrd Av Sn Op Uzm Gen Alb Hz örn bkz | sf | Cad Sok Mah Apt Şti yy vb vd |",
    ),
    (
        "id",
        "Ir Drs Hj Bpk Sdr Jl Kab Kec PT | hlm | Tbk | dll dsb dst",
    ),
    (
        "el",
        "κ κκ κα Δρ Αγ καθ βλ π.χ δηλ | αριθ αρ σελ παρ άρθ | χλμ εκατ δισ εκ αι π.Χ μ.Χ | κλπ κ.λπ κ.ά",
    ),
    (
        "ru",
        "им ул пр просп пер пл св проф акад тов напр ср англ лат нем фр греч т.е т.к т.н | стр рис табл гл ст кв ок см | тыс млн млрд руб коп долл обл пос ред изд | гг вв др э н.э т.д т.п",
    ),
    (
        "uk",
        "ім вул просп пл св проф акад напр див англ лат | стор рис табл ст | тис млн млрд грн обл | рр ін",
    ),
    (
        "bg",
        "ул бул пл св проф доц акад инж гр напр вж т.е | стр чл ал | хил млн млрд лв | др т.н",
    ),
    ("hi", "डॉ डा प्रो श्री | | रु ई |"),
];

/// Each abbreviation, with its language and kind wherever it is listed.
static LISTED: LazyLock<HashMap<String, Vec<(&str, Abbreviation)>>> = LazyLock::new(|| {
    use Abbreviation::*;
    let mut listed = HashMap::<_, Vec<_>>::default();
    // A language's own list comes before the shared one.
    for &(code, lists) in LISTS.iter().rev() {
        for (list, kind) in lists
            .split('|')
            .zip([Leading, BeforeNumber, Plain, Trailing])
        {
            for word in list.split_whitespace() {
                listed
                    .entry(word.to_owned())
                    .or_default()
                    .push((code, kind));
                // A capital letter alone is an initial.
                if let (Some(first), Some((second, _))) =
                    (word.chars().next(), word.char_indices().nth(1))
                {
                    let capitalised = first.to_uppercase().chain(word[second..].chars()).collect();
                    listed.entry(capitalised).or_default().push((code, kind));
                }
            }
        }
    }
    listed
});

pub(super) fn look_up(word: &str, language: Option<&Language>) -> Option<Abbreviation> {
    let own = language.map_or("en", Language::list_code);
    let found = LISTED
        .get(word)?
        .iter()
        .find(|&&(code, _)| code == own || code == "*");
    found.map(|&(_, kind)| kind)
}
