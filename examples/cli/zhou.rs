//! The arguments of Zhou, Liu and Yu's system.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, ValueEnum};
use lexometry::{
    base::envelope::is_saved,
    corpus_index::{Format, Reader},
    lexicon::{Acquisition, LexiconBuilder},
    rulesel::Tagger,
};

/// How a bitext is tagged, and which steps are left out.
#[derive(Args, Clone, Debug)]
pub struct ZhouArgs {
    /// First tag the source and the target: each is a treebank, or a tagger that `tag --save` saved
    #[arg(long, value_names = ["SOURCE", "TARGET"], num_args = 2, action = clap::ArgAction::Set)]
    pub taggers: Vec<PathBuf>,
    /// Leave these steps out of --method zhou
    #[arg(long, value_enum, value_name = "STEP,...", value_delimiter = ',')]
    without: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Step {
    /// The adjustments of Chinese words
    Adjustments,
    /// The filter by part of speech
    Filters,
    /// The repairs of null and partial matches
    Repairs,
}

impl ZhouArgs {
    /// What prepares a bitext. It adjusts Chinese words only for the paper's own method.
    pub fn acquisition(&self, is_zhou: bool) -> Result<Acquisition> {
        crate::check_flags([(!is_zhou, "without", "without --method zhou")])?;
        let mut acquisition = Acquisition::new();
        if !is_zhou || self.without.contains(&Step::Adjustments) {
            acquisition = acquisition.adjustments([]);
        }
        if let [source, target] = &self.taggers[..] {
            acquisition = acquisition.taggers(tagger(source)?, tagger(target)?);
        }
        Ok(acquisition)
    }

    /// A builder with the steps that are wanted.
    pub fn configure(&self, builder: LexiconBuilder) -> LexiconBuilder {
        builder
            .filter_by_tags(!self.without.contains(&Step::Filters))
            .repair(!self.without.contains(&Step::Repairs))
    }
}

fn tagger(path: &Path) -> Result<Tagger> {
    if is_saved(path) {
        return Ok(Tagger::open(path)?);
    }
    let treebank = Reader::new()
        .format(Format::Conllu)
        .read([crate::source(path)])?;
    Ok(Tagger::trainer()
        .progress(crate::progress())
        .train(&treebank)?)
}
