//! Writing settings as a world file that explains itself.

use toml_edit::{DocumentMut, Value};

use super::{Event, Founder, POND, Settings};
use crate::commands::Command;

impl Settings {
    /// A complete world file: `pond`'s, comments and all, with these settings' values.
    pub fn to_toml(&self) -> String {
        let mut document: DocumentMut = POND.parse().expect("pond.toml is valid");
        let own: [(_, Value); 4] = [
            ("description", self.description.as_str().into()),
            ("walls.drawing", self.walls.to_string().into()),
            ("width", i64::from(self.width).into()),
            ("height", i64::from(self.height).into()),
        ];
        for (key, value) in own.into_iter().chain(self.rules.values()) {
            *key.split('.').fold(document.as_item_mut(), |item, name| &mut item[name]) =
                value.into();
        }

        let commands = document["commands"].as_table_mut().expect("pond.toml has commands");
        commands.clear();
        for (number, &command) in self.rules.commands.iter().enumerate() {
            if command != Command::Jump {
                let padding = " ".repeat(16usize.saturating_sub(command.name().len()));
                let name = Value::from(command.name());
                let help = format!("{padding} # {}", command.help());
                commands[&number.to_string()] = name.decorated(" ", help).into();
            }
        }

        let founders = document.remove("founders").expect("pond.toml has founders");
        let about_founders = founders[0].as_table().and_then(|block| block.decor().prefix());
        let about_founders = about_founders.and_then(|text| text.as_str()).unwrap_or_default();
        let about_events = document.trailing().as_str().unwrap_or_default().to_owned();
        document.set_trailing("");
        if self.founders.is_empty() {
            document["founders"] = toml_edit::Array::new().into();
        }
        let write = |founder: &Founder| {
            let mut block = String::new();
            founder.write(&self.rules, &mut block).map(|()| block).expect("a string takes any text")
        };
        let founders: Vec<_> = self.founders.iter().map(write).collect();
        let (founders, events) = (founders.join("\n"), Event::write_all(&self.events));
        format!("{document}{about_founders}{founders}{about_events}{events}")
    }
}
