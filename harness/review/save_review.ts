// Writes a review in the form that a file's ending names.

import { writeAtomically } from "../host/atomic_file.ts";
import { statOf } from "../host/file_errors.ts";
import { fileSource } from "../host/file_source.ts";
import { endingOf } from "../input/save_recording.ts";
import type { CasePaths } from "../project/project.ts";
import type { ReviewPageData } from "../report/review.ts";
import { assemblePage, type Page, PageFile } from "../serve/page.ts";
import { formatMarkdown } from "./markdown.ts";
import type { ReviewWithFiles } from "./review_cases.ts";

export const REVIEW_ENDINGS = [".html", ".htm", ".md"] as const;

/** A browser opens no larger a page. */
const MAX_TRACE_BYTES = 200 << 20;

export async function saveReview(path: string, review: ReviewWithFiles): Promise<void> {
  const isPage = endingOf(path, REVIEW_ENDINGS) !== ".md";
  await writeAtomically(path, isPage ? await pageOf(review) : formatMarkdown(review));
}

function pageOf({ files, ...review }: ReviewWithFiles): Promise<Page> {
  const shown = new Set(
    review.groups.flatMap(({ screens }) => screens.map(({ frames }) => frames[0].case)),
  );
  const sizeOf = (paths?: CasePaths): number => (paths && statOf(paths.trace)?.size) ?? 0;
  const embedded = (paths?: CasePaths): PageFile | undefined =>
    sizeOf(paths) ? new PageFile(fileSource(paths!.trace)) : undefined;
  const traces: ReviewPageData<PageFile>["traces"][number][] = [];
  let room = MAX_TRACE_BYTES;
  for (const { name, earlier, later } of files) {
    const size = sizeOf(earlier) + sizeOf(later);
    if (!shown.has(name) || size > room) continue;
    room -= size;
    traces.push([name, { before: embedded(earlier), after: embedded(later) }]);
  }
  return assemblePage("review", { ...review, traces } satisfies ReviewPageData<PageFile>);
}
