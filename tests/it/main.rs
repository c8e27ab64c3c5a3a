//! The library and the command line, tested from outside.

#![allow(
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::string_slice,
    clippy::unwrap_used
)]

mod audit;
mod build;
mod cases;
mod catalog;
mod collect_live;
mod command;
mod composer;
mod consistency;
mod expectations;
mod export;
mod findings;
mod fixes;
mod import;
mod layers;
mod manifest_live;
mod matrix;
mod overview;
mod plan;
mod plan_live;
mod plan_simulator;
mod policy;
mod policy_live;
mod pull_requests;
mod random;
mod recipes;
mod replay;
mod report;
mod reports;
mod review;
mod screens;
mod standin;
mod view_as;
mod who_can;
mod workspace_file;
