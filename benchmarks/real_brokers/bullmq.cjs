// Reads a game from standard input (see bullmq.py) and prints its tries. Times are nanoseconds.
const { randomUUID } = require("node:crypto");
const { readFileSync } = require("node:fs");
const { setTimeout: sleep } = require("node:timers/promises");
const { Queue, Worker } = require("bullmq");

const { jobs, slowdown, concurrency, attempts, timeout } = JSON.parse(readFileSync(0, "utf8"));
const connection = { host: "127.0.0.1", port: 6379, retryStrategy: () => null };
const queue = new Queue(`simgrade-benchmark-${randomUUID()}`, { connection });
const tries = [];
let firstSend;

const now = () => Number(process.hrtime.bigint() - firstSend);

function hire(factor, consumer) {
  const work = async ({ data: { job } }) => {
    const [, time, poison] = jobs[job];
    const start = now();
    await sleep((time * factor) / 1e6);
    tries.push([job, consumer, start, now()]);
    if (poison) throw new Error("poison");
  };
  return new Worker(queue.name, work, { connection, concurrency });
}

async function produce() {
  firstSend = process.hrtime.bigint();
  for (let next = 0; next < jobs.length; ) {
    if (jobs[next][0] > now()) await sleep((jobs[next][0] - now()) / 1e6);
    const due = [];
    for (const time = now(); next < jobs.length && jobs[next][0] <= time; next++) {
      due.push({ name: "job", data: { job: next }, opts: { attempts } });
    }
    await queue.addBulk(due);
  }
}

async function drain() {
  const deadline = Date.now() + timeout * 1000;
  while ((await queue.getJobCountByTypes("completed", "failed")) < jobs.length) {
    if (Date.now() > deadline) throw new Error(`BullMQ had not finished after ${timeout} s.`);
    await sleep(100);
  }
}

async function play() {
  await queue.waitUntilReady();
  const workers = slowdown.map(hire);
  try {
    await Promise.all(workers.map((worker) => worker.waitUntilReady()));
    await sleep(200); // Lets every worker reach its blocking read.
    await produce();
    await drain();
    console.log(JSON.stringify(tries));
  } finally {
    await Promise.all(workers.map((worker) => worker.close()));
    await queue.obliterate({ force: true });
    await queue.close();
  }
}

play();
