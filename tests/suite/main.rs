//! Tests of the whole product: the real binary, real models and a real server.

mod commands;
mod common;
mod components;
mod contract;
mod default_pipeline;
mod facts;
mod format_1;
mod hub;
mod imports;
mod language_model;
mod library;
mod load;
mod message_log;
mod model_file;
mod model_folder;
mod projects;
mod requests;
mod review;
mod safety;
mod scores;
mod server;
mod sheets;
mod slips;
