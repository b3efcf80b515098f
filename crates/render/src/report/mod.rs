//! Web pages that hold all that they show, and run no script.

mod census;
mod run;

use anyhow::Result;
use base64::prelude::*;
use maud::{DOCTYPE, Html, html};

use crate::chart::{Chart, Style};
use crate::picture::{Picture, css};
pub use census::census;
pub use run::{RunReport, genome, reproduction};

/// A whole page.
pub fn page(title: &str, lead: &str, body: Html) -> String {
    let policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(policy);
                title { (title) }
                style { (Html::from_already_escaped_const(include_str!("report.css"))) }
            }
            body {
                h1 { (title) }
                p.lead { (lead) }
                (body)
                footer { "Made by pondlife " (env!("CARGO_PKG_VERSION")) }
            }
        }
    };
    page.into_string()
}

/// A chart, under its title and key.
pub fn figure(chart: &Chart, size: (u32, u32)) -> Result<Html> {
    Ok(html! {
        figure {
            figcaption {
                h3 { (chart.title) }
                @for layer in chart.layers.iter().filter(|_| chart.style != Style::Bands) {
                    (key(&css(layer.colour), &layer.name))
                }
            }
            // It holds only numbers.
            (Html::from_already_escaped(chart.svg(size)?))
        }
    })
}

/// Charts side by side.
pub fn figures(charts: &[Chart]) -> Result<Html> {
    Ok(html! { .charts { @for chart in charts { (figure(chart, (350, 160))?) } } })
}

/// A PNG file with a caption.
pub fn photo(png: &[u8], caption: &str) -> Html {
    html! { figure { img src=(data("image/png", png)) alt=(caption); figcaption { (caption) } } }
}

/// A text file, to read or to download.
pub fn attachment(name: &str, text: &str) -> Html {
    html! {
        details {
            summary { (name) " (" a download=(name) href=(data("text/plain", text.as_bytes())) { "download" } ")" }
            pre { (text) }
        }
    }
}

fn key(background: &str, name: &str) -> Html {
    html! { span.key { i style={ "background:" (background) } {} (name) } }
}

fn shot(picture: &Picture, caption: &str) -> Result<Html> {
    Ok(photo(&png(picture)?, caption))
}

fn png(picture: &Picture) -> Result<Vec<u8>> {
    let mut png = Vec::new();
    picture.write_png(&mut png).map(|()| png)
}

fn data(kind: &str, bytes: &[u8]) -> String {
    format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes))
}
