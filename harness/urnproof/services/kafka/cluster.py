"""librdkafka's mock cluster, which speaks Kafka's protocol on loopback, and a consumer of its messages."""

import time
from collections import Counter
from collections.abc import Iterator

from confluent_kafka import Consumer, KafkaException, Producer, TopicPartition

from urnproof.errors import RunError

_QUIET = {"log_level": 2, "enable.metrics.push": False}
_DEADLINE = 30


class Cluster:
    """One broker, which makes a topic of four partitions when it is first named. Not thread-safe."""

    def __init__(self) -> None:
        # The cluster lives as long as this client.
        self._owner = Producer({"test.mock.num.brokers": 1, **_QUIET})
        [broker] = self._owner.list_topics(timeout=_DEADLINE).brokers.values()
        self.port: int = broker.port
        self._consumer = Consumer(
            {
                "bootstrap.servers": f"127.0.0.1:{self.port}",
                "group.id": "urnproof",
                "enable.auto.commit": False,
                "auto.offset.reset": "error",
                "fetch.wait.max.ms": 10,
                **_QUIET,
            }
        )
        self._next = Counter[tuple[str, int]]()

    def unread(self) -> Iterator[tuple[str, bytes]]:
        """The topic and value of each message that has come since the last call, in order for each key."""
        try:
            topics = self._consumer.list_topics(timeout=_DEADLINE).topics
            places = [(name, number) for name, topic in topics.items() for number in topic.partitions]
            ends = {
                place: self._consumer.get_watermark_offsets(TopicPartition(*place), _DEADLINE)[1]
                for place in places
            }
            self._consumer.assign([TopicPartition(*place, self._next[place]) for place in places])
            deadline = time.monotonic() + _DEADLINE
            while any(self._next[place] < end for place, end in ends.items()):
                message = self._consumer.poll(max(deadline - time.monotonic(), 0))
                if message is None:
                    raise RunError(f"the Kafka service gave no message for {_DEADLINE} s")
                if error := message.error():
                    raise KafkaException(error)
                topic = message.topic() or ""
                self._next[topic, message.partition() or 0] += 1
                yield topic, message.value() or b""
            self._consumer.unassign()
        except KafkaException as error:
            raise RunError(
                f"the Kafka service, which keeps 5 MB in a partition, lost messages: {error.args[0].str()}"
            ) from None

    def close(self) -> None:
        self._consumer.close()
        del self._owner
