//! Whole files, in and out. None is ever read from or written to the server's disk.

use anyhow::{Context, Result};
use axum::Json;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use pondlife_bots::{BUILT_IN, Settings};
use pondlife_io::quoted;
use pondlife_life::{LIBRARY, Named, Options, RULE_NAMES, Universe};
use pondlife_render::{ColorMode, LifeCamera};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::exhibit::{BOARDS, Exhibit};
use crate::lab::Link;
use crate::protocol::reply;
use crate::sights::SIGHTS;

pub(super) const MAX_UPLOAD_BYTES: usize = 1 << 30;

#[derive(rust_embed::Embed)]
#[folder = "web"]
struct Web;

#[derive(Deserialize)]
pub(super) struct Upload {
    name: String,
    discard: bool,
}

#[derive(Deserialize)]
pub(super) struct Download {
    text: bool,
}

pub(super) async fn index() -> Response {
    asset(Path((String::new(), "index.html".to_owned()))).await
}

pub(super) async fn asset(Path((_, path)): Path<(String, String)>) -> Response {
    match Web::get(&path) {
        Some(file) => ([(CONTENT_TYPE, file.metadata.mimetype())], file.data).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

/// All that is built in.
pub(super) async fn catalogue() -> Json<Value> {
    let world = |&(name, _): &(&str, _)| {
        let settings = Settings::built_in(name)?;
        let size = settings.size()?;
        Ok(
            json!({ "name": name, "about": settings.description(), "size": [size.width(), size.height()] }),
        )
    };
    let start = |(name, about): (&str, &str)| json!({ "name": name, "about": about });
    Json(reply(BUILT_IN.iter().map(world).collect::<Result<Value>>().map(|worlds| {
        json!({
            "worlds": worlds,
            "sights": SIGHTS,
            "boards": BOARDS.map(start),
            "patterns": LIBRARY.iter().map(|named| start((named.name, named.about))).collect::<Value>(),
            "rules": RULE_NAMES,
            "colours": ColorMode::ALL.map(ColorMode::name),
            "maxUploadBytes": MAX_UPLOAD_BYTES,
        })
    })))
}

/// A picture of a built-in pattern, or of an apgcode.
pub(super) async fn pattern(Path((_, name)): Path<(String, String)>) -> Response {
    let draw = || {
        let options = Options { memory: Some(1 << 24), ..Options::default() };
        let universe = Universe::read(Named::spelt_by(&name)?.as_bytes(), &options)?;
        let (camera, mut png) = (LifeCamera::for_thumbnail(universe.bounds(), 480)?, Vec::new());
        camera.shoot(&universe).write_png(&mut png).map(|()| png)
    };
    draw().map_or(StatusCode::NOT_FOUND.into_response(), |png| {
        ([(CONTENT_TYPE, "image/png")], png).into_response()
    })
}

/// The file is read on another thread, while the world runs on.
pub(super) async fn open(
    State(link): State<Link>,
    Query(Upload { name, discard }): Query<Upload>,
    body: Result<Bytes, BytesRejection>,
) -> Json<Value> {
    let opened = async {
        let (bytes, failure) =
            (body.context("a file is at most 1 GiB")?, format!("cannot open {}", quoted(&name)));
        let read = tokio::task::spawn_blocking(move || Exhibit::upload(name.as_ref(), &bytes));
        let exhibit = read.await?.context(failure)?;
        link.ask(move |lab| Ok(lab.open(exhibit, discard))).await
    };
    Json(reply(opened.await))
}

/// The file, after a line of JSON with its name or an error.
pub(super) async fn download(
    State(link): State<Link>,
    Query(Download { text }): Query<Download>,
) -> Vec<u8> {
    let written = link.ask(move |lab| {
        let (stem, ending) = lab.session().file_name(text);
        let mut file = format!("{}\n", reply(Ok(format!("{stem}.{ending}").into()))).into_bytes();
        lab.session().save(text, &mut file).map(|()| file)
    });
    written.await.unwrap_or_else(|error| format!("{}\n", reply(Err(error))).into_bytes())
}
