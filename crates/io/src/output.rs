//! Writing files so that a crash never leaves half of one.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

/// A path that has been checked to be writable.
#[derive(Clone, Debug)]
pub struct Output {
    /// As the user gave it, for messages.
    path: PathBuf,
    /// With links followed, so that a link stays a link.
    target: PathBuf,
}

/// A file being written under a temporary name. Dropped unpublished, it vanishes.
pub struct Draft {
    output: Output,
    file: BufWriter<NamedTempFile>,
}

impl Output {
    /// Checks now that `path` can be written later.
    pub fn new(path: &Path) -> Result<Self> {
        let target = resolve(path).with_context(|| format!("cannot write {}", path.display()))?;
        let output = Self { path: path.to_owned(), target };
        output.draft()?;
        Ok(output)
    }

    /// The path as the user gave it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file name's extension in lower case, or nothing.
    pub fn extension(&self) -> String {
        self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// Whether writing this would replace the file at `other`.
    pub fn replaces(&self, other: &Path) -> bool {
        resolve(other).is_ok_and(|other| other == self.target)
            || same_file::is_same_file(&self.target, other).unwrap_or(false)
    }

    /// Writes the whole file, then puts it in place.
    pub fn write(&self, contents: impl FnOnce(&mut Draft) -> Result<()>) -> Result<()> {
        let mut draft = self.draft()?;
        contents(&mut draft).with_context(|| self.failure())?;
        draft.publish()
    }

    /// Starts the file, for contents that arrive bit by bit.
    pub fn draft(&self) -> Result<Draft> {
        let folder = self.target.parent().expect("a resolved file is in a folder");
        // `make_in` rather than `tempfile_in`, whose files only their owner may read.
        let file = tempfile::Builder::new()
            .prefix(".pondlife-")
            .make_in(folder, |path| fs::File::create_new(path))
            .with_context(|| self.failure())?;
        if let Ok(old) = fs::metadata(&self.target) {
            file.as_file().set_permissions(old.permissions()).with_context(|| self.failure())?;
        }
        Ok(Draft { output: self.clone(), file: BufWriter::with_capacity(1 << 16, file) })
    }

    /// The opening words of an error about this file.
    pub fn failure(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

fn resolve(path: &Path) -> Result<PathBuf> {
    if let Ok(old) = fs::metadata(path) {
        ensure!(old.is_file(), "it is a folder or a device; name an ordinary file");
        ensure!(!old.permissions().readonly(), "it is read-only");
        return Ok(path.canonicalize()?);
    }
    let is_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    let name = path.file_name().filter(|_| !is_folder).context("it has no file name")?;
    let folder = path.parent().filter(|p| !p.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let target = folder
        .canonicalize()
        .with_context(|| format!("the folder {} cannot be opened", folder.display()))?
        .join(name);
    match fs::metadata(&target) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error.into()),
        _ => Ok(target),
    }
}

impl Draft {
    /// The temporary name, for another program to write to.
    pub fn path(&self) -> &Path {
        self.file.get_ref().path()
    }

    /// Flushes the file to disk and gives it its real name.
    pub fn publish(self) -> Result<()> {
        self.finish(|file, target| Ok(file.persist(target).map(drop)?))
    }

    /// Likewise, but leaves a file that another process has put there first.
    pub fn publish_unless_there(self) -> Result<()> {
        self.finish(|file, target| match file.persist_noclobber(target) {
            Err(failure) if !target.exists() => Err(failure.error),
            _ => Ok(()),
        })
    }

    fn finish(self, rename: impl FnOnce(NamedTempFile, &Path) -> io::Result<()>) -> Result<()> {
        let Self { output, file } = self;
        let finish = || {
            let file = file.into_inner()?;
            file.as_file().sync_all()?;
            rename(file, &output.target)
        };
        finish().with_context(|| output.failure())
    }
}

impl Write for Draft {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        fs::write(&path, "old").unwrap();
        let failed = Output::new(&path).unwrap().write(|file| {
            file.write_all(b"new")?;
            anyhow::bail!("disk full")
        });
        assert!(failed.is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    #[cfg(unix)]
    fn a_link_is_written_through_and_permissions_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        fs::write(&real, "old").unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
        symlink(&real, &link).unwrap();
        let output = Output::new(&link).unwrap();
        assert!(output.replaces(&real));
        output.write(|file| Ok(file.write_all(b"new")?)).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&real).unwrap(), "new");
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o600);
    }
}
