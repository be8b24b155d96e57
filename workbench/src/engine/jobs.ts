// All that a worker can be asked. A job takes plain data and the `Tools`, and returns plain data.
// If that is a report of the library's, its remarks are shown and its forms can be downloaded.
import { readingJobs } from "../rules/jobs";
import { bestPlayJobs } from "../views/best-play/jobs";
import { gameJobs } from "../views/games/jobs";
import { pageJobs } from "../views/page/jobs";
import { tableJobs } from "../views/tables/jobs";
import type { Form } from "./protocol";

export const jobs = { ...readingJobs, ...tableJobs, ...gameJobs, ...bestPlayJobs, ...pageJobs };

export type JobName = keyof typeof jobs;
export type Input<J extends JobName> = Parameters<(typeof jobs)[J]>[0];

/** Only data reaches the page: a report's methods stay in the worker. */
export type Data<J extends JobName> = Plain<ReturnType<(typeof jobs)[J]>>;

type Plain<T> = T extends unknown
  ? Omit<T, Form | "text" | "json" | "free" | "remarks" | "flagged">
  : never;
