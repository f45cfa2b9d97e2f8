//! Collections under real processes: killed, short of disk, and side by side.

mod common;

use std::{
    collections::BTreeSet,
    fs,
    io::Write,
    path::PathBuf,
    process::{Child, Command, Output, Stdio},
    thread,
    time::{Duration, Instant},
};

use common::program;
use tempfile::TempDir;

const FILES: usize = 24;
const LINES: usize = 300;
/// It makes a shard of each file.
const ADD: &str = "index texts --from tokens -o all.lxc --memory 1";

struct Project(TempDir);

impl Project {
    /// A collection with one `tea`, and a folder of files that have one on each line.
    fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::create_dir(project.path("texts")).unwrap();
        for file in 0..FILES {
            let line = |line| format!("tea w{line} x{} y{} the end\n", line + file, line * file);
            let text: String = (0..LINES).map(line).collect();
            fs::write(project.path(&format!("texts/{file:02}.txt")), text).unwrap();
        }
        fs::write(project.path("first.txt"), "tea first").unwrap();
        project.run("index first.txt --from tokens -o all.lxc");
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = Command::new(program(words.next().unwrap()));
        command.args(words).current_dir(self.0.path());
        command
    }

    fn start(&self, line: &str) -> Child {
        let mut command = self.command(line);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    }

    fn run(&self, line: &str) -> String {
        let Output {
            status,
            stdout,
            stderr,
        } = self.command(line).output().unwrap();
        assert!(
            status.success(),
            "{line}: {}",
            String::from_utf8_lossy(&stderr)
        );
        String::from_utf8(stdout).unwrap()
    }

    fn teas(&self) -> usize {
        self.run("kwic tea all.lxc --count").trim().parse().unwrap()
    }

    /// The names in the collection's folder that end in this way.
    fn names(&self, ending: &str) -> BTreeSet<String> {
        let entries = fs::read_dir(self.path("all.lxc")).unwrap().flatten();
        let names = entries.map(|entry| entry.file_name().into_string().unwrap());
        names.filter(|name| name.ends_with(ending)).collect()
    }

    fn wait_for_shards(&self, writer: &mut Child, count: usize) {
        let start = Instant::now();
        while self.names(".lxm").len() < count && writer.try_wait().unwrap().is_none() {
            assert!(
                start.elapsed() < Duration::from_secs(120),
                "no further shard came"
            );
            thread::sleep(Duration::from_micros(200));
        }
    }

    fn assert_is_whole_and_tidy(&self) {
        assert_eq!(self.teas(), 1 + FILES * LINES);
        let shards = self.names(".lxm").len();
        assert!(
            self.run("index -o all.lxc --verify")
                .contains(&format!("shards      {shards}\n"))
        );
        assert_eq!(
            self.names("").len(),
            shards + ["lock", "manifest"].len(),
            "{:?}",
            self.names("")
        );
    }
}

fn refusal(mut command: Command) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_killed_writer_leaves_the_last_commit_and_its_finished_shards() {
    let (project, mut finished) = (Project::new(), Vec::new());
    for (round, shards) in [4, 7, 11, 16].into_iter().enumerate() {
        // It cannot commit, since its last input never ends.
        let mut writer = project.start(&ADD.replace("texts", "texts -"));
        project.wait_for_shards(&mut writer, shards);
        thread::sleep(Duration::from_millis(3 * round as u64));
        writer.kill().unwrap();
        writer.wait().unwrap();
        assert_eq!(project.teas(), 1);
        finished.push(project.names(".lxm"));
    }
    project.run(ADD);
    project.assert_is_whole_and_tidy();
    // One shard may have been saved and not yet noted.
    let all = project.names(".lxm");
    assert!(finished.iter().all(|it| it.difference(&all).count() <= 1));
}

#[test]
fn compacting_may_be_killed_at_any_moment() {
    let project = Project::new();
    project.run(ADD);
    for milliseconds in [5, 20, 50, 100, 200, 400] {
        let mut writer = project.start("index -o all.lxc --compact --memory 8");
        thread::sleep(Duration::from_millis(milliseconds));
        writer.kill().unwrap();
        writer.wait().unwrap();
        assert_eq!(project.teas(), 1 + FILES * LINES);
    }
    project.run("index -o all.lxc --compact --memory 8");
    project.assert_is_whole_and_tidy();
    assert!(project.names(".lxm").len() < FILES / 2);
}

#[test]
#[cfg(unix)]
fn a_write_that_finds_no_room_changes_nothing() {
    let project = Project::new();
    let mut limited = Command::new("sh");
    let script = "trap '' XFSZ; ulimit -f 16; exec \"$0\" \"$@\"";
    limited
        .args(["-c", script])
        .arg(program("index"))
        .args(ADD.split(' ').skip(1))
        .current_dir(project.0.path());
    assert!(refusal(limited).contains("all.lxc"));
    assert_eq!((project.teas(), project.names("").len()), (1, 3));
    project.run(ADD);
    project.assert_is_whole_and_tidy();
}

#[test]
fn a_second_writer_is_refused_and_readers_are_not_disturbed() {
    let project = Project::new();
    let mut writer = project.start(&ADD.replace("texts", "texts -"));
    project.wait_for_shards(&mut writer, 2);
    assert!(refusal(project.command("index -o all.lxc --compact")).contains("another writer"));
    assert_eq!(project.teas(), 1);
    writer
        .stdin
        .take()
        .unwrap()
        .write_all(b"the last line\n")
        .unwrap();
    assert!(writer.wait().unwrap().success());
    let mut compacter = project.start("index -o all.lxc --compact --memory 1000");
    while compacter.try_wait().unwrap().is_none() {
        assert_eq!(project.teas(), 1 + FILES * LINES);
    }
    project.assert_is_whole_and_tidy();
}

#[test]
fn a_missing_shard_is_named() {
    let project = Project::new();
    let shard = project.names(".lxm").pop_first().unwrap();
    fs::remove_file(project.path("all.lxc").join(&shard)).unwrap();
    assert!(refusal(project.command("kwic tea all.lxc")).contains(&shard));
}

#[test]
fn the_programs_give_what_they_give_on_one_corpus() {
    let project = Project::new();
    project.run(ADD);
    let others = (4..FILES).map(|file| format!(" --remove texts/{file:02}.txt"));
    project.run(&format!(
        "index -o all.lxc --remove first.txt{}",
        String::from_iter(others)
    ));
    project.run("index texts --include 0[0-3].txt --from tokens -o all.lxm");
    for line in [
        "kwic x2* @ --sort right --page 2",
        "kwic tea @ --by-attribute file",
        "kwic w7 @ --good-examples",
        "collocates tea @ --positions",
        "ngrams @ --max-len 3 --min-frequency 3",
        "ngrams @ --window 2",
        "keywords @ --where file~01 --dispersion",
        "trends @ --path-attributes {year}.txt --by year",
        "terms @ --lang en",
        "word_classes @ --classes 4 --min-frequency 5",
        "convert @ --to tokens",
    ] {
        let on = |name| project.run(&line.replace('@', name));
        assert_eq!(on("all.lxc"), on("all.lxm"), "{line}");
    }
}
