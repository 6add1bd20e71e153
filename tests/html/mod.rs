//! The HTML report and the feedback pages.

mod browser;
mod feedback;
mod pages;
mod report;
mod similar;
