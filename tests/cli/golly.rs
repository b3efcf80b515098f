//! pondlife beside Golly's `bgolly`.

use super::*;

impl Desk {
    /// Has bgolly play a file into `theirs.mc`.
    fn bgolly(&self, file: &str, generations: u32) {
        let mut command = Command::new("bgolly");
        command.current_dir(&self.0).args([
            "-q",
            "-q",
            "-a",
            "HashLife",
            "-i",
            "1",
            "-o",
            "theirs.mc",
            "-m",
        ]);
        let _ = std::fs::remove_file(self.path("theirs.mc"));
        assert!(
            command.arg(generations.to_string()).arg(file).output().unwrap().status.success(),
            "{file}"
        );
    }

    /// A pattern's cells and their places, some generations on.
    fn cells(&self, file: &str, generations: u32) -> Vec<String> {
        self.ok(&format!("life run {file} --gens {generations} --out cells.lif"));
        self.text("cells.lif")
            .lines()
            .filter(|line| !line.starts_with('#'))
            .map(String::from)
            .collect()
    }
}

#[test]
fn random_soups_evolve_as_in_bgolly() {
    if !is_installed("bgolly") {
        return;
    }
    let boards = [
        "P21,20",
        "T20,23",
        "T20+3,21",
        "T22,20-5",
        "T0,20",
        "T21,0",
        "K20*,21",
        "K21,20*",
        "K20*+1,23",
        "K21,22*+1",
        "C21,20",
        "S21",
    ];
    let on_boards = boards
        .into_iter()
        .flat_map(|board| ["B3/S23", "B2/S34H"].map(|rule| format!("{rule}:{board}")));
    let letters =
        ["1 ce", "2 aceikn", "3 aceijknqry", "4 aceijknqrtwyz", "5 aceijknqry", "6 aceikn", "7 ce"];
    let lettered = letters.into_iter().flat_map(|row| {
        row[2..].chars().map(|letter| format!("B{0}{letter}/S{0}-{letter}8", &row[..1]))
    });
    let others = [
        "B3/S23",
        "B36/S23",
        "B2/S",
        "B13/S012V",
        "B245/S3H",
        "W110",
        "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAg",
        "MAPFdKrNA",
    ];
    let desk = Desk::new();
    for (seed, rule) in on_boards.chain(lettered).chain(others.map(String::from)).enumerate() {
        desk.ok(&format!("life soup --size 20x20 --seed {seed} --rule {rule} --out soup.rle"));
        let generations = if rule.contains('-') && !rule.contains(':') { 2 } else { 47 };
        desk.bgolly("soup.rle", generations);
        assert_eq!(desk.cells("soup.rle", generations), desk.cells("theirs.mc", 0), "{rule}");
    }
}

#[test]
fn rules_with_b0_show_the_same_cells_as_bgolly() {
    if !is_installed("bgolly") {
        return;
    }
    let desk = Desk::new();
    for rule in
        ["B03/S23", "B0123478/S01234678", "B0124-k/S1c25", "B01/S2H", "B013/S1V", "B026/S1:T24,22"]
    {
        desk.ok(&format!("life soup --size 20x20 --seed 1 --rule {rule} --out soup.rle"));
        for generations in ["30", "31"] {
            // Only its other algorithm runs these.
            Command::new("bgolly")
                .current_dir(&desk.0)
                .args(["-m", generations, "-o", "theirs.rle", "soup.rle"])
                .output()
                .unwrap();
            let ours = desk.json(&format!("life run soup.rle --gens {generations}"));
            let theirs = desk.json("life run theirs.rle --gens 0");
            assert_eq!(
                (&ours["population"], &ours["bounds"]["width"]),
                (&theirs["population"], &theirs["bounds"]["width"]),
                "{rule}"
            );
        }
    }
}

#[test]
fn bgolly_reads_what_we_write() {
    if !is_installed("bgolly") {
        return;
    }
    let desk = Desk::new();
    for name in ["a.rle", "a.mc", "a.lif", "a.cells", "a.rle.gz", "a.mc.gz"] {
        let ours = desk.json(&format!("life run acorn --gens 700 --out {name}"));
        desk.bgolly(name, 0);
        let theirs = desk.json("life run theirs.mc --gens 0");
        assert_eq!(
            (&ours["population"], &ours["bounds"]["height"]),
            (&theirs["population"], &theirs["bounds"]["height"]),
            "{name}"
        );
        // Plaintext has no position but in our comment.
        if name != "a.cells" {
            assert_eq!(desk.cells(name, 0), desk.cells("theirs.mc", 0), "{name}");
        }
    }
}
