"""One module for each broker. A new one subclasses `Broker` and is listed here."""

from simulator.brokers.base import Broker
from simulator.brokers.bullmq import BullMQ
from simulator.brokers.kafka import Kafka
from simulator.brokers.kafka_share import KafkaShare
from simulator.brokers.rabbitmq import RabbitMQ
from simulator.brokers.sqs import SQS
from simulator.brokers.sqs_fifo import SQSFifo

BROKERS: dict[str, type[Broker]] = {
    "kafka": Kafka,
    "kafka_share": KafkaShare,
    "sqs": SQS,
    "sqs_fifo": SQSFifo,
    "rabbitmq": RabbitMQ,
    "bullmq": BullMQ,
}
BROKER_OPTIONS = {name: broker.options for name, broker in BROKERS.items()}
