"""The negative log-likelihood of a target, through the copy gate where there is one."""

from keras import ops

from bot.model.layers import Tensor
from bot.model.seq2seq import Prediction
from tokenizer import PAD


def summed_loss(prediction: Prediction, ids: Tensor, target: Tensor) -> Tensor:
    """Over every piece of target [batch, time] that is not padding. Finite at any gate."""
    logits, attention, generate = prediction
    losses = ops.sparse_categorical_crossentropy(target, ops.cast(logits, "float32"), True)
    if generate is not None:
        same = ops.cast(ops.equal(ids[:, None, :], target[:, :, None]), "float32")
        copy, generate = ops.sum(attention * same, axis=-1), generate[..., 0]
        losses = -ops.log(generate * ops.exp(-losses) + (1 - generate) * copy + 1e-12)
    return ops.sum(losses * ops.cast(ops.not_equal(target, PAD), "float32"))
