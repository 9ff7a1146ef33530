//! The command line, and the file tests that it runs.

mod command_line;
mod file_check;
mod files;
mod filetests;
mod reports;
