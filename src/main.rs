//! The `levelsmith` program.

fn main() -> std::process::ExitCode {
    levelsmith::cli::main(levelsmith::Kinds::default())
}
