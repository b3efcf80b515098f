//! One page's socket.
//!
//! A page asks for each frame, and is sent the newest scene. So nothing queues up behind a slow
//! page, and one that has stalled costs a scene and no time.

use anyhow::{Context, Result};
use axum::extract::State;
use axum::extract::ws::{self, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use futures_util::future::{BoxFuture, FutureExt, ready};
use futures_util::stream::{FuturesOrdered, StreamExt};
use serde_json::Value;

use crate::lab::Link;
use crate::protocol::{Message, View, reply};
use crate::scene::Scene;

const MAX_MESSAGE_BYTES: usize = 32 << 20;
/// With this many requests unanswered, a page is not listened to.
const MAX_UNANSWERED: usize = 16;

struct Page {
    link: Link,
    /// The view that it is waiting for a frame of.
    wanted: Option<View>,
    /// Whether there may be something new to send.
    is_behind: bool,
    shown: (Scene, Option<View>),
    replies: FuturesOrdered<BoxFuture<'static, Value>>,
}

pub(super) async fn upgrade(State(link): State<Link>, upgrade: WebSocketUpgrade) -> Response {
    let (shown, replies) = Default::default();
    let page = Page { link, wanted: None, is_behind: false, shown, replies };
    let upgrade = upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES);
    // An error here means that the page has gone.
    upgrade.on_upgrade(|socket| page.converse(socket).map(drop))
}

impl Page {
    async fn converse(mut self, mut socket: WebSocket) -> Result<()> {
        loop {
            // Frames come last, so that each is of the latest view.
            let outgoing = tokio::select! {
                biased;
                Some(reply) = self.replies.next() => Some(ws::Message::text(reply.to_string())),
                incoming = socket.recv(), if self.replies.len() < MAX_UNANSWERED => {
                    self.hear(incoming.context("the page has closed")??);
                    None
                }
                changed = self.link.scenes.changed(), if self.wanted.is_some() && !self.is_behind => {
                    self.is_behind = true;
                    changed.map(|()| None)?
                }
                () = ready(()), if self.is_behind => self.frame().await?.map(ws::Message::binary),
            };
            if let Some(outgoing) = outgoing {
                socket.send(outgoing).await?;
            }
        }
    }

    fn hear(&mut self, message: ws::Message) {
        const GARBLED: &str = "pondlife cannot understand the page's message";
        if matches!(message, ws::Message::Ping(_) | ws::Message::Pong(_) | ws::Message::Close(_)) {
            return;
        }
        let heard = serde_json::from_slice(&message.into_data()).context(GARBLED);
        let heard = heard.and_then(|message| match message {
            Message::Watch(view) => {
                (self.wanted, self.is_behind) = (Some(view.checked()?), true);
                self.link.want();
                Ok(())
            }
            Message::Ask(id, request) => {
                let request = serde_json::from_value(request).context(GARBLED);
                let numbered = move |result| {
                    let mut reply = reply(result);
                    reply["id"] = id.into();
                    reply
                };
                self.replies
                    .push_back(self.link.ask(|lab| lab.handle(request?)).map(numbered).boxed());
                Ok(())
            }
        });
        if let Err(error) = heard {
            self.replies.push_back(ready(reply(Err(error))).boxed());
        }
    }

    async fn frame(&mut self) -> Result<Option<Vec<u8>>> {
        self.is_behind = false;
        let Some(view) = self.wanted else { return Ok(None) };
        let scene = self.link.scenes.borrow_and_update().clone();
        let shown = std::mem::replace(&mut self.shown, (scene.clone(), Some(view)));
        let frame = tokio::task::spawn_blocking(move || scene.frame(view, &shown)).await?;
        self.wanted.take_if(|_| frame.is_some());
        Ok(frame)
    }
}
