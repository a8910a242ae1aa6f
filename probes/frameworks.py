# Usage: frameworks.py FRAMEWORK cpu|gpu
#
# Multiplies two matrices, and sums a negated boolean matrix as float32 along its first axis.
# Lines that start with "underpin " tell what happened; the caller knows the right numbers.
# It runs on Python 2.7 and 3, as old frameworks do, so its types are in comments.
import struct
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any  # noqa: F401

LEFT = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]
RIGHT = [[7.0, 8.0], [9.0, 10.0], [11.0, 12.0]]
MASK = [[False] * 6, [True] * 6, [True] * 6]


def tell(key, value):
    # type: (str, object) -> None
    sys.stdout.write("\nunderpin %s %s\n" % (key, value))
    sys.stdout.flush()


def array(values, kind="float32"):
    # type: (object, str) -> Any
    import numpy

    return numpy.array(values, dtype=kind)


# Each class imports its framework when it is made. `has_gpu_build` is None where that cannot be
# told. use() chooses a device and returns the name of the one that the framework really took.
# `is_for_rocm` may be absent.


class Torch:
    def __init__(self):
        # type: () -> None
        import torch

        self.torch = torch
        self.version = torch.__version__
        self.is_for_rocm = bool(getattr(torch.version, "hip", None))
        self.has_gpu_build = bool(torch.version.cuda) or self.is_for_rocm

    def use(self, gpu):
        # type: (bool) -> object
        self.device = "cuda" if gpu else "cpu"
        return str(self.torch.zeros(1, device=self.device).device)

    def tensor(self, values):
        # type: (object) -> Any
        return self.torch.tensor(values, device=self.device)

    def product(self):
        # type: () -> object
        return (self.tensor(LEFT).mm(self.tensor(RIGHT))).tolist()

    def cast_sum(self):
        # type: () -> object
        return (~self.tensor(MASK)).to(self.torch.float32).sum(0).tolist()


class Tensorflow:
    def __init__(self):
        # type: () -> None
        import tensorflow

        self.tf = tensorflow
        self.version = tensorflow.__version__
        self.is_for_rocm = getattr(tensorflow.test, "is_built_with_rocm", bool)()
        self.has_gpu_build = tensorflow.test.is_built_with_cuda() or self.is_for_rocm
        if self.version.startswith("1."):
            tensorflow.enable_eager_execution()

    def use(self, gpu):
        # type: (bool) -> object
        self.device = "/GPU:0" if gpu else "/CPU:0"
        with self.tf.device(self.device):
            return self.tf.matmul(LEFT, RIGHT).device.split("device:")[-1]

    def product(self):
        # type: () -> object
        with self.tf.device(self.device):
            return self.tf.matmul(LEFT, RIGHT).numpy().tolist()

    def cast_sum(self):
        # type: () -> object
        tf = self.tf
        with tf.device(self.device):
            return tf.reduce_sum(tf.cast(~tf.constant(MASK), tf.float32), 0).numpy().tolist()


class Jax:
    def __init__(self):
        # type: () -> None
        import pkgutil

        import jax.numpy

        self.jax = jax
        self.version = jax.__version__
        plugins = [module[1] for module in pkgutil.iter_modules()]
        self.is_for_rocm = any(name.startswith("jax_rocm") for name in plugins)
        self.has_gpu_build = any(name.startswith("jax_cuda") for name in plugins) or None

    def use(self, gpu):
        # type: (bool) -> object
        self.device = self.jax.devices()[0] if gpu else self.jax.devices("cpu")[0]
        return self.device.platform

    def tensor(self, values):
        # type: (object) -> Any
        return self.jax.device_put(self.jax.numpy.array(values), self.device)

    def product(self):
        # type: () -> object
        return self.tensor(LEFT).dot(self.tensor(RIGHT)).tolist()

    def cast_sum(self):
        # type: () -> object
        return (~self.tensor(MASK)).astype("float32").sum(0).tolist()


def field(number, value):
    # type: (int, int | str | bytes) -> bytes
    """One field of a protocol buffer, so that a model can be made without the onnx package."""
    if isinstance(value, int):
        return struct.pack("BB", number << 3, value)
    content = value if isinstance(value, bytes) else value.encode()
    low, high = len(content) & 127, len(content) >> 7
    size = struct.pack("BB", low | 128, high) if high else struct.pack("B", low)
    return struct.pack("B", number << 3 | 2) + size + content


class Onnxruntime:
    FLOAT, BOOL = 1, 9

    def __init__(self):
        # type: () -> None
        import onnxruntime

        self.runtime = onnxruntime
        self.version = onnxruntime.__version__
        known = [name + "ExecutionProvider" for name in ("CUDA", "ROCM", "MIGraphX")]
        self.for_gpus = [name for name in known if name in onnxruntime.get_available_providers()]
        self.has_gpu_build = bool(self.for_gpus)
        self.is_for_rocm = self.has_gpu_build and known[0] not in self.for_gpus

    def model(self):
        # type: () -> bytes
        def node(operator, inputs, output, attribute=b""):
            # type: (str, list[str], str, bytes) -> bytes
            names = b"".join(field(1, name) for name in inputs)
            return field(1, names + field(2, output) + field(4, operator) + attribute)

        def attribute(name, value_field, value, kind):
            # type: (str, int, int, int) -> bytes
            type_tag = b"\xa0\x01"  # field 20
            body = field(1, name) + field(value_field, value) + type_tag + struct.pack("B", kind)
            return field(5, body)

        def value(number, name, kind):
            # type: (int, str, int) -> bytes
            return field(number, field(1, name) + field(2, field(1, field(1, kind))))

        graph = [
            node("MatMul", ["left", "right"], "product"),
            node("Not", ["mask"], "negated"),
            node("Cast", ["negated"], "cast", attribute("to", 3, self.FLOAT, 2)),
            node("ReduceSum", ["cast"], "sum", attribute("axes", 8, 0, 7)),
            field(2, "probe"),
            value(11, "left", self.FLOAT),
            value(11, "right", self.FLOAT),
            value(11, "mask", self.BOOL),
            value(12, "product", self.FLOAT),
            value(12, "sum", self.FLOAT),
        ]
        return field(1, 6) + field(7, b"".join(graph)) + field(8, field(2, 11))

    def use(self, gpu):
        # type: (bool) -> object
        provider = self.for_gpus[0] if gpu else "CPUExecutionProvider"
        self.session = self.runtime.InferenceSession(self.model(), providers=[provider])
        return self.session.get_providers()[0]

    def run(self, output):
        # type: (str) -> object
        inputs = {"left": array(LEFT), "right": array(RIGHT), "mask": array(MASK, "bool")}
        return self.session.run([output], inputs)[0].tolist()

    def product(self):
        # type: () -> object
        return self.run("product")

    def cast_sum(self):
        # type: () -> object
        return self.run("sum")


class Paddle:
    def __init__(self):
        # type: () -> None
        import paddle

        self.paddle = paddle
        self.version = paddle.__version__
        self.is_for_rocm = getattr(paddle, "is_compiled_with_rocm", bool)()
        self.has_gpu_build = paddle.is_compiled_with_cuda() or self.is_for_rocm

    def use(self, gpu):
        # type: (bool) -> object
        self.paddle.set_device("gpu" if gpu else "cpu")
        return self.paddle.get_device()

    def product(self):
        # type: () -> object
        tensor = self.paddle.to_tensor
        return self.paddle.matmul(tensor(array(LEFT)), tensor(array(RIGHT))).numpy().tolist()

    def cast_sum(self):
        # type: () -> object
        paddle = self.paddle
        negated = paddle.logical_not(paddle.to_tensor(array(MASK, "bool")))
        return paddle.sum(paddle.cast(negated, "float32"), axis=0).numpy().tolist()


class Mindspore:
    def __init__(self):
        # type: () -> None
        import mindspore.context
        import mindspore.ops

        self.ms = mindspore
        self.version = mindspore.__version__
        self.has_gpu_build = None

    def use(self, gpu):
        # type: (bool) -> object
        context = self.ms.context
        context.set_context(mode=context.PYNATIVE_MODE, device_target="GPU" if gpu else "CPU")
        return context.get_context("device_target")

    def product(self):
        # type: () -> object
        tensor = self.ms.Tensor
        return self.ms.ops.MatMul()(tensor(array(LEFT)), tensor(array(RIGHT))).asnumpy().tolist()

    def cast_sum(self):
        # type: () -> object
        ms = self.ms
        cast = ms.Tensor(~ms.Tensor(array(MASK, "bool")), ms.float32)
        str(cast)  # copies it to the host, which is where MindSpore 2.0.0 fails
        return ms.ops.ReduceSum()(cast, 0).asnumpy().tolist()


class Cntk:
    def __init__(self):
        # type: () -> None
        import cntk

        self.cntk = cntk
        self.version = cntk.__version__
        self.has_gpu_build = None

    def use(self, gpu):
        # type: (bool) -> object
        device = self.cntk.device
        device.try_set_default_device(device.gpu(0) if gpu else device.cpu())
        return "gpu" if device.use_default_device().type() == device.DeviceKind.GPU else "cpu"

    def product(self):
        # type: () -> object
        return self.cntk.times(array(LEFT), array(RIGHT)).eval().tolist()

    def cast_sum(self):
        # type: () -> object
        negated = self.cntk.equal(array(MASK), 0)  # CNTK has no boolean type
        return self.cntk.reduce_sum(negated, axis=0).eval().tolist()


def flat(values):
    # type: (Any) -> list[str]
    if not isinstance(values, list):
        return ["%.9g" % values]
    return [number for value in values for number in flat(value)]


def main(name, device):
    # type: (str, str) -> None
    tell("step", "import")
    framework = globals()[name.capitalize()]()
    tell("version", framework.version)
    tell("build", {True: "gpu", False: "cpu", None: "unknown"}[framework.has_gpu_build])
    tell("platform", "rocm" if getattr(framework, "is_for_rocm", False) else "other")
    if device == "gpu" and framework.has_gpu_build is False:
        return
    tell("step", "device")
    tell("device", framework.use(device == "gpu"))
    for step in ("product", "cast_sum"):
        tell("step", step)
        tell(step, " ".join(flat(getattr(framework, step)())))


main(*sys.argv[1:])
