//! The `pondlife` command.

fn main() -> std::process::ExitCode {
    pondlife::main(std::env::args_os()).into()
}
