"""`gistbot train`, from the files to the checkpoint and its report."""

import random
import shlex

import keras
import tensorflow as tf

from bot import Bot, SettingError
from bot.checkpoint.folder import Checkpoint, own_files, save
from bot.model.export import export
from bot.quiet import quiet
from bot.training import loop, report
from bot.training.batches import Batches
from bot.training.corpus import Corpus
from bot.training.drills import Drills
from bot.training.evaluation import evaluate, table
from bot.training.options import Options
from bot.training.output import CARD_FILE, PLOT_FILE, RESUME_FILE, UNFINISHED, remove_unfinished
from bot.training.progress import Progress
from bot.training.rows import Row, Troubles
from bot.training.start import Start, choose_start
from bot.training.survey import MOST_HELD_OUT, Survey
from bot.training.trainer import Trainer, choose_strategy


def train(options: Options) -> None:
    with quiet():
        strategy, gpus = choose_strategy(), tf.config.list_physical_devices("GPU")
    keras.utils.set_random_seed(options.seed)
    troubles = Troubles()
    survey = Survey(options.data, options.validation, options.seed, troubles)
    start = choose_start(options, survey.texts())
    print(start.why, flush=True)
    corpus = Corpus(survey.training_rows(), start.tokenizer, start.config.window, troubles)
    held = random.Random(options.seed).sample(
        survey.validation, min(len(survey.validation), 2 * MOST_HELD_OUT)
    )
    validation = Corpus(held, start.tokenizer, start.config.window, troubles)
    of = f" (a sample of {len(survey.validation):,})" * (len(held) < len(survey.validation))
    print(
        f"{len(corpus):,} training rows and {len(held):,} validation rows{of}.",
        *troubles,
        sep="\n",
        flush=True,
    )

    trainer = Trainer(strategy, start, options.freeze_embeddings, half=bool(gpus))
    shape = start.config, options.seed, options.batch_pieces, options.freeze_embeddings, bool(gpus)
    progress = Progress(f"{corpus.fingerprint} {shape}", replaces=bool(own_files(options.out)))
    if options.resume:
        progress.resume(options.out, trainer.variables)
        print(f"Resuming at step {progress.step:,}.", flush=True)
    if trainer.is_chief:
        options.out.mkdir(parents=True, exist_ok=True)
    # Muon's cost for a step grows with the cube of the width, so a wide model takes more at once.
    wide = start.config.units > 256 and not start.checkpoint
    pieces = (options.batch_pieces or (6144 if wide else 2048)) * strategy.num_replicas_in_sync
    batches = Batches(corpus, pieces, options.seed), Batches(validation, pieces, 0)
    drills = None
    if start.config.design == "blocks" and not start.checkpoint:
        drills = Batches(Drills(len(start.tokenizer), min(corpus.tasks)), 1300, 0)
    ending = loop.run(trainer, *batches, drills, progress, start, options)
    if not trainer.is_chief:
        return
    if not progress.best:
        raise SettingError(
            "The loss stopped being a number, and nothing was saved. Lower --learning-rate."
        )
    speed = progress.rows / (progress.stepping or 1)
    print(
        f"Training {ending} at step {progress.step:,}, after {progress.seconds:.0f} s "
        f"at {speed:,.1f} pairs a second. Saving the best model.",
        flush=True,
    )

    skills = survey.skills(
        corpus.tasks, start.tokenizer, start.checkpoint.skills if start.checkpoint else None
    )
    graphs = export(start.config, progress.best)
    spares = progress.replaces and ending in ("interrupted", "diverged")
    folder = options.out / UNFINISHED if spares else options.out
    save(folder, start.config, skills, start.tokenizer, progress.best, graphs)
    if spares:
        print(f"The earlier model stays in {options.out}. This unfinished one is in {folder}.")
    else:
        remove_unfinished(options.out)
        scored = held[:20] if ending == "interrupted" else held
        _report(options, start, progress, len(corpus), scored)
    if ending == "interrupted":
        print("To go on, repeat the command with --resume.")
    else:
        (options.out / RESUME_FILE).unlink(missing_ok=True)
    print(f"Serve it with: gistbot serve --model {shlex.quote(str(folder))}")


def _report(
    options: Options, start: Start, progress: Progress, trained: int, rows: list[Row]
) -> None:
    saved = Checkpoint.open(options.out)
    bot = Bot(saved)
    with quiet():
        bot.writer.engine.warm_up()
    tallies = evaluate(bot, rows)
    report.plot(progress, options.out / PLOT_FILE)
    card = report.card(saved, start, progress, trained, table(tallies))
    report.write_card(card, options.out / CARD_FILE)
    for row, output in (sample for tally in tallies.values() for sample in tally.samples):
        print()
        for name, text in (
            ("Source", row.message or row.context),
            ("Target", row.targets[0]),
            ("Model", output),
        ):
            print(f"{name:>6}: {''.join(c if c.isprintable() else ' ' for c in text[:200])}")
    print(f"\n{table(tallies)}\n\nThe loss plot is {options.out / PLOT_FILE}.")
