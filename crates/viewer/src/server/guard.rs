//! Who may talk to the server: this machine's own browser, on the page with the token.
//!
//! The token is the first part of every path. A cookie would be sent to every other server on
//! this machine, since cookies ignore ports.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, anyhow};
use axum::extract::{Request, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, HOST, ORIGIN, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use subtle::ConstantTimeEq;

const POLICY: &str = "default-src 'self'; img-src 'self' blob:; base-uri 'none'; \
                      form-action 'none'; frame-ancestors 'none'";

pub(super) struct Secrets {
    pub token: String,
    /// Can be changed for the token, once.
    pub ticket: String,
    is_ticket_used: AtomicBool,
}

impl Secrets {
    pub fn new() -> Result<Self> {
        let secret = || {
            let mut bytes = [0; 16];
            getrandom::fill(&mut bytes).map_err(|error| anyhow!("cannot draw a token: {error}"))?;
            anyhow::Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
        };
        Ok(Self { token: secret()?, ticket: secret()?, is_ticket_used: false.into() })
    }
}

pub(super) async fn admit(
    State(secrets): State<Arc<Secrets>>,
    request: Request,
    next: Next,
) -> Response {
    let mut parts = request.uri().path().split('/').skip(1);
    let (offered, has_more) = (parts.next().unwrap_or_default(), parts.next().is_some());
    let is = |secret: &str| bool::from(offered.as_bytes().ct_eq(secret.as_bytes()));
    let response = if !is_local(request.headers()) {
        (StatusCode::FORBIDDEN, "pondlife answers only its own page, on this machine.")
            .into_response()
    } else if is(&secrets.token) && has_more {
        next.run(request).await
    } else if is(&secrets.token)
        || is(&secrets.ticket) && !secrets.is_ticket_used.swap(true, Relaxed)
    {
        Redirect::to(&format!("/{}/", secrets.token)).into_response()
    } else {
        (StatusCode::FORBIDDEN, "Open the whole address that pondlife printed.").into_response()
    };
    let headers = [
        (CONTENT_SECURITY_POLICY, POLICY),
        (REFERRER_POLICY, "same-origin"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (CACHE_CONTROL, "no-store"),
    ];
    (headers, response).into_response()
}

/// Whether the browser believes that it is talking to this machine, from a page of this server's.
/// The port may differ from ours, as it does through an SSH tunnel.
fn is_local(headers: &HeaderMap) -> bool {
    let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    host.is_some_and(|host| {
        matches!(host.host(), "127.0.0.1" | "localhost" | "[::1]")
            && headers.get_all(ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
    })
}
