//! HTTP on loopback: the page's files, its socket, uploads and downloads.

mod files;
mod guard;
mod socket;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::serve::ListenerExt;

use crate::lab::Link;
use guard::Secrets;

/// Where the server listens, and the secrets that let a browser in.
pub(crate) struct Address {
    port: u16,
    secrets: Arc<Secrets>,
}

impl Address {
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.secrets.token)
    }

    pub fn launch_url(&self) -> String {
        format!("http://127.0.0.1:{}/{}", self.port, self.secrets.ticket)
    }
}

/// Serves on a thread of its own, for as long as the program runs.
pub(crate) fn spawn(link: Link, port: u16) -> Result<Address> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| {
        format!("cannot listen on port {port}; choose another, or leave --port out")
    })?;
    listener.set_nonblocking(true)?;
    let (port, secrets) = (listener.local_addr()?.port(), Arc::new(Secrets::new()?));
    let routes = Router::new()
        .route("/{token}/", get(files::index))
        .route("/{token}/socket", get(socket::upgrade))
        .route("/{token}/open", post(files::open))
        .route("/{token}/download", post(files::download))
        .route("/{token}/catalogue", get(files::catalogue))
        .route("/{token}/patterns/{name}", get(files::pattern))
        .route("/{token}/{*path}", get(files::asset))
        .layer(DefaultBodyLimit::max(files::MAX_UPLOAD_BYTES))
        .layer(axum::middleware::from_fn_with_state(secrets.clone(), guard::admit))
        .with_state(link);

    // A quadtree thousands of levels deep needs more than the usual stack.
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime =
        runtime.enable_all().thread_stack_size(16 << 20).max_blocking_threads(8).build()?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    // Small replies must not wait to be sent with the next frame.
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    std::thread::spawn(move || runtime.block_on(async { axum::serve(listener, routes).await }));
    Ok(Address { port, secrets })
}
