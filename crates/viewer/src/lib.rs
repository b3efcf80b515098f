//! The laboratory in the browser.
//!
//! One thread, the [`lab`], owns the world and never waits for a page. When a page is ready for a
//! frame, the lab publishes a still copy of what can be seen, and the [`server`] cuts each page's
//! view from that copy on other threads.

mod exhibit;
mod lab;
mod life;
mod pacer;
mod pond;
mod protocol;
mod scene;
mod server;
mod sights;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};
use pondlife_io::Output;

pub use exhibit::Exhibit;
use lab::Lab;
use server::Address;

/// A world, served on loopback.
pub struct Viewer {
    lab: Lab,
    address: Address,
}

impl Viewer {
    /// Starts to listen. Port 0 is any free one.
    pub fn start(exhibit: Exhibit, port: u16) -> Result<Self> {
        let (lab, link) = Lab::new(exhibit);
        Ok(Self { lab, address: server::spawn(link, port)? })
    }

    /// The page's address, with its secret token.
    pub fn url(&self) -> String {
        self.address.url()
    }

    /// An address that leads to the page once. Other users can read a browser's command line.
    pub fn launch_url(&self) -> String {
        self.address.launch_url()
    }

    /// Runs the world, in the current `rayon` pool, until `stop` is raised.
    pub fn run(&mut self, stop: &AtomicBool) {
        self.lab.run(stop);
    }

    /// Saves the world under a new name in `folder`, and returns the file's path. If it has been
    /// wound back, its latest tick is saved too, and that path comes second.
    pub fn save_in(&mut self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut paths = vec![self.save_present(folder)?];
        if self.lab.session().latest()? {
            paths.push(self.save_present(folder)?);
        }
        Ok(paths)
    }

    fn save_present(&mut self, folder: &Path) -> Result<PathBuf> {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        let (stem, ending) = self.lab.session().file_name(false);
        let path = (1..).map(|copy| match copy {
            1 => folder.join(format!("{stem}.{ending}")),
            _ => folder.join(format!("{stem}-{copy}.{ending}")),
        });
        let path = { path }.find(|path| !path.exists()).expect("an endless search");
        Output::new(&path)?.write(|file| self.lab.session().save(false, file))?;
        Ok(path)
    }

    /// Tells the open pages that it has stopped, and why.
    pub fn close(self, farewell: &str) {
        self.lab.close(farewell);
    }
}
