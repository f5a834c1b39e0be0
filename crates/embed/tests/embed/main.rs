mod encoder;
mod fixtures;
mod tokenizer;
