//! `roll`, which takes a random seed and writes the save.

use std::io::Write;

use oddsmith::Budget;

use crate::failure::{Failure, Status};
use crate::files::LockedSave;
use crate::flags::{count, filled};
use crate::output::Written;
use crate::scenario::FileFlags;
use crate::terminal;

/// Roll a table, replayably
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  oddsmith roll example:attack --times 10 --seed 42\n  oddsmith roll example:genshin --times 10 --state player.json\n  oddsmith roll example:chest --times 1e6 --tally"
)]
pub struct Roll {
    /// How many rolls to make
    #[arg(long, value_name = "N", value_parser = count, default_value = "1")]
    times: u64,
    /// The stream's seed [default: the save's, or else a random one, which is reported]
    #[arg(long, value_name = "S", value_parser = count)]
    seed: Option<u64>,
    /// Which of the seed's streams to use [default: the save's, or else 0]
    #[arg(long, value_name = "K")]
    stream: Option<u32>,
    /// Count the outcomes instead of listing the rolls
    #[arg(long)]
    tally: bool,
    #[command(flatten)]
    output: Written,
    #[command(flatten)]
    file: FileFlags,
}

impl Roll {
    pub fn run(self, out: &mut dyn Write) -> Result<Status, Failure> {
        let Self { times, seed, stream, tally, output, mut file } = self;
        let (save, context) = (file.scenario.state.take(), terminal::context(Budget::default()));
        // A save remembers every table, so it is never written from a part of the file.
        let (source, mut choices) = match save {
            Some(_) => file.open_whole(&context)?,
            None => file.open(|_| true, &context)?,
        };
        let save = save.map(LockedSave::take).transpose()?;
        choices.state = save.as_ref().map(LockedSave::read).transpose()?;
        let random_seed = getrandom::u64().ok();
        let question = filled!(RollQuestion { times, seed, random_seed, stream, tally });
        let mut report = question.ask(&source, &choices, &context)?;
        let written = output.show(&mut report, out);
        let Some(save) = save else { return written };
        // The save moves on only once all its rolls have been delivered.
        let delivered = written.and_then(|status| status.after(out.flush()));
        match (&delivered, report.player()) {
            (Ok(_), Some(player)) => save.write(&player.save())?,
            (Err(Failure::PipeClosed), _) => {
                let save = save.path().display();
                terminal::note(&format!("the output was closed early, so {save} is unchanged"));
            }
            _ => {}
        }
        delivered
    }
}
