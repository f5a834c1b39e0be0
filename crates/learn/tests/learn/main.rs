mod corruption;
mod folds;
mod models;
mod paper;
