mod built_in;
#[path = "../../../detectors/tests/detectors/encoder.rs"]
mod encoder;
mod experiments;
#[cfg(unix)]
mod external;
mod first_version;
#[path = "../../../corpus/tests/corpus/helpers.rs"]
mod helpers;
mod paper;
mod setup;
