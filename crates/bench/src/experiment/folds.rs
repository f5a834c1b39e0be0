//! Fits and tests one detector on each fold of a split.

use anyhow::{Context, Result, bail, ensure};
use corpus::Fold;
use detectors::{Detector, TextId};
use itertools::Itertools;
use obfuscate::Level;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use support::{Monitor, StagelessMonitor};

use super::{Setup, SplitPlan};
use crate::SplitSummary;

/// Calls [`Detector::prepare`] with every text that `detector` will receive under `plans`.
pub(super) fn prepare_detector<'a>(
    detector: &dyn Detector,
    setup: &Setup<'_>,
    plans: impl Iterator<Item = &'a SplitPlan>,
    monitor: &dyn Monitor,
) -> Result<()> {
    let training_levels = [&[Level::Original], detector.training_levels()].concat();
    let mut ids = Vec::new();
    for plan in plans {
        for fold in &plan.folds {
            ids.extend(setup.dataset.iter_text_ids(get_training_files(detector, fold), &training_levels));
            ids.extend(setup.dataset.iter_text_ids(&fold.test, setup.get_test_levels(plan)));
        }
    }
    detector.prepare(&setup.dataset.get_texts(&ids.into_iter().unique().collect_vec()), monitor)
}

fn get_training_files<'a>(detector: &dyn Detector, fold: &'a Fold) -> &'a [usize] {
    if detector.is_already_trained() { &[] } else { &fold.train }
}

/// Returns the predicted label of each tested file, for each level of `plan`.
pub(super) fn predict_split(
    detector: &dyn Detector,
    setup: &Setup<'_>,
    plan: &SplitPlan,
    summary: &SplitSummary,
    monitor: &dyn Monitor,
) -> Result<Vec<Vec<usize>>> {
    let predict = |index: usize| {
        let answers = predict_fold(detector, setup, plan, index, &StagelessMonitor(monitor));
        monitor.advance(1);
        answers.with_context(|| format!("task {}", plan.format_task_name(index)))
    };
    let folds = 0..plan.folds.len();
    let answers: Vec<_> = match detector.is_concurrent() {
        // Collecting all results first makes the error deterministic: it is that of the lowest fold
        // index.
        true => folds.into_par_iter().map(predict).collect::<Vec<_>>().into_iter().try_collect()?,
        false => folds.map(predict).try_collect()?,
    };
    let collect_level_predictions = |&level: &Level| {
        let tested = summary.tested.iter().zip(&summary.fold_indexes);
        tested.map(|(&file, &fold)| answers[fold][&setup.dataset.get_text_id(level, file)]).collect()
    };
    Ok(setup.get_test_levels(plan).iter().map(collect_level_predictions).collect())
}

fn predict_fold(
    detector: &dyn Detector,
    setup: &Setup<'_>,
    plan: &SplitPlan,
    index: usize,
    monitor: &dyn Monitor,
) -> Result<FxHashMap<TextId, usize>> {
    monitor.check()?;
    let (dataset, fold) = (&setup.dataset, &plan.folds[index]);
    let training = dataset.build_training(
        plan.format_task_name(index),
        get_training_files(detector, fold),
        detector.training_levels(),
    );
    let tested = dataset.shuffle_text_ids(&fold.test, setup.get_test_levels(plan));
    let answers = detector.fit(&training, monitor)?.predict(&dataset.get_texts(&tested), monitor)?;
    ensure!(
        answers.len() == tested.len(),
        "the detector returned {} answers for {} texts",
        answers.len(),
        tested.len()
    );
    let label_count = training.labels.len();
    if let Some(answer) = answers.iter().find(|answer| answer.label >= label_count) {
        bail!(
            "the detector returned the unknown label index {}; expected less than {label_count}",
            answer.label
        );
    }
    Ok(tested.into_iter().zip(answers.iter().map(|answer| answer.label)).collect())
}
