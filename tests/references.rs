//! The reference pages say what the program does. `UPDATE_EXPECT=1` writes them anew.

use clap::Arg;
use expect_test::expect_file;
use pondlife_bots::{BUILT_IN, Command, Settings};
use toml_edit::{DocumentMut, Table};

const NOTICE: &str = "<!-- Generated: UPDATE_EXPECT=1 cargo test --test references -->";

fn table(heading: &str, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let row = |cells: Vec<String>| format!("| {} |\n", cells.join("\t").replace('|', "\\|"));
    let rows = String::from_iter(rows.into_iter().map(row)).replace('\t', " | ");
    let rule = " --- |".repeat(heading.split('|').count());
    if rows.is_empty() { rows } else { format!("\n| {heading} |\n|{rule}\n{rows}") }
}

fn argument(argument: &Arg) -> Vec<String> {
    let mut help = argument.get_help().expect("every argument has help").to_string();
    if argument.get_action().takes_values() {
        let choices = argument.get_possible_values();
        let choices: Vec<_> = choices.iter().map(|choice| choice.get_name()).collect();
        help.extend((!choices.is_empty()).then(|| format!(": {}", choices.join(", "))));
        let default = argument.get_default_values().first();
        help.extend(default.map(|value| format!(" [default: {}]", value.display())));
    }
    vec![format!("`{argument}`"), help]
}

fn sections(command: &clap::Command) -> String {
    let inner = || command.get_subcommands().filter(|inner| inner.get_name() != "help");
    let (name, about) =
        (command.get_bin_name().unwrap_or("pondlife"), command.get_about().unwrap());
    let own =
        command.get_arguments().filter(|it| !["help", "version"].contains(&it.get_id().as_str()));
    let arguments = table("argument | meaning", own.map(argument));
    let examples = command.get_after_help().map(|text| format!("\n```\n{text}\n```\n"));
    assert!(examples.is_some() || arguments.is_empty(), "{name} has no examples");
    let section = format!("\n## {name}\n\n{about}.\n{arguments}{}", examples.unwrap_or_default());
    let section = if inner().next().is_none() { section } else { String::new() };
    section + &String::from_iter(inner().map(sections))
}

#[test]
fn commands() {
    let mut interface = pondlife::interface();
    interface.build();
    let page = format!(
        "# Commands\n\n{NOTICE}\n\n\
         `pondlife` alone is `pondlife view pond`. Every command also takes `--help`.\n\n\
         Results go to standard output, and progress and messages to standard error. The exit code is 0 for\n\
         success, 2 for bad usage, and 1 for any other failure.\n{}",
        sections(&interface)
    );
    expect_file!["../docs/commands.md"].assert_eq(&page);
}

/// A row for each value in a world file, with the comment above it.
fn settings_in(table: &Table, prefix: &str, rows: &mut Vec<Vec<String>>) {
    for (name, item) in table.iter().filter(|(name, _)| !["commands", "description"].contains(name))
    {
        let key = format!("{prefix}{name}");
        item.as_table().into_iter().for_each(|inner| settings_in(inner, &format!("{key}."), rows));
        if let Some(value) = item.as_value() {
            let comment = table.key(name).unwrap().leaf_decor().prefix().unwrap().as_str().unwrap();
            let help: Vec<_> = comment.lines().filter_map(|line| line.strip_prefix("# ")).collect();
            // The message that refuses a value says which ones would do.
            let refusal = Settings::built_in("pond").unwrap().set(&key, "-1").unwrap_err();
            let range = format!("{refusal:#}");
            let range =
                range.split_once("must be ").and_then(|(_, rest)| rest.split(", not ").next());
            let range = range.unwrap_or_default().trim_start_matches("a whole number ");
            let range = range.trim_start_matches("a number ").trim_start_matches("from ");
            let range = range.trim_end_matches(" with up to nine decimals");
            let value = value.to_string();
            rows.push(vec![
                format!("`{key}`"),
                format!("`{}`", value.trim()),
                range.into(),
                help.join(" "),
            ]);
        }
    }
}

#[test]
fn settings() {
    let [pond, meadow] = ["pond", "meadow"].map(|name| Settings::built_in(name).unwrap());
    let mut rows = Vec::new();
    settings_in(&pond.to_toml().parse::<DocumentMut>().unwrap(), "", &mut rows);
    let world = |&(name, _): &(&str, _)| {
        vec![format!("`{name}`"), Settings::built_in(name).unwrap().description().to_owned()]
    };
    let command = |&command: &Command| {
        let [pond, meadow] = [&pond, &meadow].map(|world| world.rules().number_of(command));
        let [pond, meadow] = [pond, meadow].map(|it| it.map_or(String::new(), |it| it.to_string()));
        let ends = if command.ends_turn() { "yes" } else { "" };
        vec![format!("`{}`", command.name()), pond, meadow, ends.into(), command.help().into()]
    };
    let page = format!(
        "# Settings\n\n{NOTICE}\n\n\
         These are the keys of [world files](worlds.md#world-files) and of `--set`, with the pond's values.\n\
         `pondlife world show WORLD` prints those of any world, and explains founders and events too.\n\
         {}\n## The genome's commands\n\n\
         `commands.N` gives the number N a meaning, and any other number is a `jump`. The table has each\n\
         command's lowest number in [the pond](pond.md#commands) and [the meadow](meadow.md#commands).\n\
         {}\n## Built-in worlds\n{}",
        table("key | default | range | effect", rows),
        table(
            "command | pond | meadow | ends the turn | effect",
            Command::ALL[1..].iter().map(command)
        ),
        table("name | world", BUILT_IN.iter().map(world)),
    );
    expect_file!["../docs/settings.md"].assert_eq(&page);
}
