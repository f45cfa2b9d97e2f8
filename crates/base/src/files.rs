//! Writing a file so that nothing is lost if that fails.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::Path,
};

/// Replaces the file at `path` with what `write` writes, all at once or not at all. The file keeps
/// its permissions, a symbolic link is followed, and a device or pipe is simply written to.
pub fn replace_file<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let write_to = |file: &File| -> Result<(), E> {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        Ok(out.flush()?)
    };
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return write_to(&File::options().write(true).open(path)?);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let temporary = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    write_to(temporary.as_file())?;
    temporary.as_file().sync_all()?;
    temporary.persist(&path).map_err(io::Error::from)?;
    // The new name is durable only once the folder is.
    #[cfg(unix)]
    File::open(folder)?.sync_all()?;
    Ok(())
}
