//! Sending a large file to the disk while the rest of it is still being written, so that the final
//! sync has little left to wait for.

use std::{
    fs::File,
    io::{self, Write},
    sync::mpsc::{SyncSender, sync_channel},
    thread::{Builder, Scope, ScopedJoinHandle, scope},
};

/// How many bytes are written between two requests to sync. A smaller file starts no thread.
const STRIDE: usize = 16 << 20;

/// Lets `write` fill `file`.
pub(crate) fn write_behind<E: From<io::Error>>(
    file: &File,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    scope(|scope| {
        let mut out = Behind {
            file,
            scope,
            unsynced: 0,
            syncer: None,
        };
        write(&mut out)?;
        // The system reports a failed write only once, so the syncer's error must not be lost.
        if let Some((requests, thread)) = out.syncer {
            drop(requests);
            thread.join().expect("syncing does not panic")?;
        }
        Ok(())
    })
}

struct Behind<'scope, 'env> {
    file: &'env File,
    scope: &'scope Scope<'scope, 'env>,
    unsynced: usize,
    syncer: Option<(SyncSender<()>, ScopedJoinHandle<'scope, io::Result<()>>)>,
}

impl Behind<'_, '_> {
    fn request_sync(&mut self) -> io::Result<()> {
        if self.syncer.is_none() {
            let (file, (requests, inbox)) = (self.file, sync_channel(1));
            let serve = move || inbox.iter().try_for_each(|()| file.sync_data());
            self.syncer = Some((requests, Builder::new().spawn_scoped(self.scope, serve)?));
        }
        // If a request is waiting already, it will cover these bytes too.
        _ = self
            .syncer
            .as_ref()
            .map(|(requests, _)| requests.try_send(()));
        Ok(())
    }
}

impl Write for Behind<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.unsynced == STRIDE {
            self.request_sync()?;
            self.unsynced = 0;
        }
        let written = self
            .file
            .write(&bytes[..bytes.len().min(STRIDE - self.unsynced)])?;
        self.unsynced += written;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_of_several_strides_is_whole() -> io::Result<()> {
        let file = tempfile::NamedTempFile::new()?;
        let bytes = b"seven b".repeat(STRIDE / 3);
        write_behind(file.as_file(), |out| out.write_all(&bytes))?;
        assert!(std::fs::read(file.path())? == bytes);
        Ok(())
    }
}
