//! The review page: a server on loopback, and the same page as one static file.
//!
//! The page draws and asks; every verdict comes from the kinds' own engines. It sends a design with each question, so
//! the server keeps nothing between requests but the arcade's game. A [`Server`] guards and routes, a desk (`levels`
//! or `arcade`) answers, and `shelf` is the only way to the disk.

mod arcade;
mod assets;
mod cellular;
mod desk;
mod drawing;
mod dungeon;
mod guard;
mod ice;
mod keep;
mod levels;
mod overview;
mod report;
mod server;
mod shelf;

pub use report::report;
pub use server::Server;
