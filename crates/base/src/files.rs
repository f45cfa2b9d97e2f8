//! Writing a file so that nothing is lost if that fails.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::write_behind::write_behind;

const TEMPORARY_SUFFIX: &str = ".lexometry-tmp";
const RANDOM_CHARACTERS: usize = 6;

/// Replaces the file at `path` with what `write` writes, all at once or not at all. The file keeps
/// its permissions, and a symbolic link is followed. A device, a pipe and an open file such as
/// `/dev/stdout` are written through.
///
/// The work is done in `.NAME.XXXXXX.lexometry-tmp` beside it. If that is left behind by a process
/// that was killed, the next save of `NAME` removes it.
pub fn replace_file<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let write_to = |file: &mut dyn Write| -> Result<(), E> {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        Ok(out.flush()?)
    };
    if let Some(mut stream) = standard_stream(path) {
        return write_to(&mut stream);
    }
    if is_stream(path) {
        return write_to(&mut File::options().append(true).open(path)?);
    }
    let path = resolved(path)?;
    let temporary = temporary_for(&path)?;
    if let Ok(old) = fs::metadata(&path) {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    write_behind(temporary.as_file(), write_to)?;
    temporary.as_file().sync_all()?;
    temporary.persist(&path).map_err(io::Error::from)?;
    // The new name is durable only once the folder is.
    #[cfg(unix)]
    File::open(folder_of(&path))?.sync_all()?;
    Ok(())
}

/// Whether [`replace_file`] writes through to `path`, and so replaces nothing.
#[doc(hidden)]
pub fn is_written_through(path: &Path) -> bool {
    is_stream(path) || standard_stream(path).is_some()
}

/// A new file beside `target`, which is locked for as long as this process has it open.
fn temporary_for(target: &Path) -> io::Result<NamedTempFile> {
    // File names are limited to 255 bytes.
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let prefix = format!(".{}.", &name[..name.floor_char_boundary(200)]);
    remove_abandoned(folder_of(target), |rest| {
        rest.strip_prefix(&prefix)
            .is_some_and(|random| random.len() == RANDOM_CHARACTERS)
    });
    let temporary = tempfile::Builder::new()
        .prefix(&prefix)
        .rand_bytes(RANDOM_CHARACTERS)
        .suffix(TEMPORARY_SUFFIX)
        .make_in(folder_of(target), |path| File::create_new(path))?;
    // Where files cannot be locked, none is ever taken for abandoned.
    let _unsupported = temporary.as_file().lock();
    Ok(temporary)
}

/// Removes all that killed processes have left of their [`replace_file`]s in a folder.
#[doc(hidden)]
pub fn remove_abandoned_files(folder: &Path) {
    remove_abandoned(folder, |_| true);
}

/// `is_wanted` tests a name without its suffix.
fn remove_abandoned(folder: &Path, is_wanted: impl Fn(&str) -> bool) {
    let is_temporary = |name: &str| name.strip_suffix(TEMPORARY_SUFFIX).is_some_and(&is_wanted);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_temporary(&entry.file_name().to_string_lossy())
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _no_reason_to_fail_the_save = fs::remove_file(entry.path());
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// `path` and then each name that its symbolic links lead to, in folders that are free of links.
fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MAX_LINKS: usize = 40;
    let in_real_folder = |path: PathBuf| match (folder_of(&path).canonicalize(), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path,
    };
    let first = std::path::absolute(path).ok().map(in_real_folder);
    let next = move |link: &PathBuf| {
        let target = folder_of(link).join(link.read_link().ok()?);
        Some(in_real_folder(target))
    };
    std::iter::successors(first, next).take(MAX_LINKS)
}

/// The one name of a file, which need not exist yet.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    let last = link_chain(path).last();
    last.ok_or_else(|| io::Error::new(io::ErrorKind::InvalidInput, "the file name is empty"))
}

/// Whether this names a device, a pipe, or a file that is open under a descriptor.
fn is_stream(path: &Path) -> bool {
    let is_descriptor = |name: PathBuf| {
        folder_of(&name).ends_with("fd") && (name.starts_with("/proc") || name.starts_with("/dev"))
    };
    fs::metadata(path).is_ok_and(|it| !it.is_file()) || link_chain(path).any(is_descriptor)
}

/// Standard output or error, if `path` is the same file. Opened anew, it would be written from
/// another position.
#[cfg(unix)]
fn standard_stream(path: &Path) -> Option<File> {
    use std::os::fd::AsFd;
    let wanted = Identity::of(&fs::metadata(path).ok()?)?;
    let streams = [
        io::stdout().as_fd().try_clone_to_owned(),
        io::stderr().as_fd().try_clone_to_owned(),
    ];
    let mut files = streams.into_iter().flatten().map(File::from);
    files.find(|file| {
        file.metadata()
            .is_ok_and(|it| Identity::of(&it).as_ref() == Some(&wanted))
    })
}

#[cfg(not(unix))]
fn standard_stream(_: &Path) -> Option<File> {
    None
}

/// What all the names of one file have in common, whatever their spelling and links.
///
/// ```
/// # use lexometry_base::FileId;
/// assert_eq!(FileId::of("src/../Cargo.toml"), FileId::of("Cargo.toml"));
/// assert_eq!(FileId::of("src/../not-yet.tmx"), FileId::of("not-yet.tmx"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub struct FileId(Identity);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Identity {
    #[cfg(unix)]
    Inode {
        device: u64,
        inode: u64,
    },
    Name(PathBuf),
}

impl Identity {
    #[cfg(unix)]
    fn of(metadata: &fs::Metadata) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        Some(Self::Inode {
            device: metadata.dev(),
            inode: metadata.ino(),
        })
    }

    #[cfg(not(unix))]
    fn of(_: &fs::Metadata) -> Option<Self> {
        None
    }
}

impl FileId {
    /// That of a file, which need not exist yet.
    pub fn of(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let inode = fs::metadata(path).ok().and_then(|it| Identity::of(&it));
        let name = || {
            path.canonicalize()
                .or_else(|_| resolved(path))
                .unwrap_or_default()
        };
        Self(inode.unwrap_or_else(|| Identity::Name(name())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn save(path: &Path, text: &str) {
        replace_file(path, |out| out.write_all(text.as_bytes())).unwrap();
    }

    #[test]
    fn the_next_save_clears_what_a_killed_one_left_but_not_one_under_way() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("a.lxm");
        let killed = temporary_for(&target).unwrap().keep().unwrap().1;
        let of_another = temporary_for(&folder.path().join("a"))
            .unwrap()
            .keep()
            .unwrap()
            .1;
        assert!(
            killed
                .file_name()
                .unwrap()
                .to_string_lossy()
                .starts_with(".a.lxm.")
        );
        let under_way = temporary_for(&target).unwrap();
        save(&target, "new");
        assert!(!killed.exists() && of_another.exists() && under_way.path().exists());
    }

    #[cfg(unix)]
    #[test]
    fn an_open_descriptor_is_appended_to_and_a_dangling_link_is_followed() {
        use std::os::fd::AsRawFd;
        let folder = tempfile::tempdir().unwrap();
        let (log, link) = (folder.path().join("log"), folder.path().join("link"));
        std::os::unix::fs::symlink("log", &link).unwrap();
        assert_eq!(FileId::of(&link), FileId::of(&log));
        save(&link, "old ");
        let open = File::options().append(true).open(&log).unwrap();
        save(format!("/dev/fd/{}", open.as_raw_fd()).as_ref(), "new");
        assert_eq!(fs::read_to_string(&log).unwrap(), "old new");
    }
}
