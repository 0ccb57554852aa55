import { join, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { AgarError } from "../base/errors.js";
import { currentJob, inform, warn } from "../base/job.js";
import { HubClient } from "../hub/client.js";
import { isOffline } from "../hub/settings.js";

export interface UploadOptions {
  /** Creates the repository as public, or accepts one that already is. */
  public?: boolean;
}

export interface Upload {
  repo: string;
  private: boolean;
  commit: string | undefined;
  url: string | undefined;
}

/** Checks the name and the token at once, and returns the function that uploads a folder's files in one commit. */
export function uploaderFor(
  name: string,
  options: UploadOptions,
): (folder: string, files: string[]) => Promise<Upload> {
  const { env, signal } = currentJob();
  if (!/^\w[\w.-]*\/\w[\w.-]*$/.test(name)) {
    throw new AgarError("invalid-repo", {
      at: name,
      problem: "This is not a Hub repository.",
      fix: "Write OWNER/NAME.",
    });
  }
  if (isOffline(env)) {
    throw new AgarError("upload-failed", {
      at: "HF_HUB_OFFLINE",
      problem: "Nothing is uploaded while this is set.",
      fix: "Unset it, or leave out --repo.",
    });
  }
  const client = new HubClient(env, "write");
  const accessToken = client.token;
  if (!accessToken?.startsWith("hf_")) {
    throw new AgarError("missing-key", {
      at: "HF_TOKEN",
      problem: "An upload needs a Hugging Face token with write access, which starts with hf_.",
      fix: "Set HF_TOKEN, or run: hf auth login",
    });
  }
  const access = client.access(signal);
  const repo = { type: "dataset", name } as const;

  return async (folder, files) => {
    const { createRepo, datasetInfo, HubApiError, uploadFiles } = await import("@huggingface/hub");
    try {
      // Looking first lets a token that may write to one repository, but create none, do its job.
      const existing = await datasetInfo({ name, ...access }).catch((error) => {
        if (!(error instanceof HubApiError && error.statusCode === 404)) throw error;
      });
      if (!existing)
        await createRepo({ repo, accessToken, visibility: options.public ? "public" : "private", ...access });
      else if (!existing.private && !options.public) {
        throw new AgarError("public-repo", {
          at: name,
          problem: "This repository exists and is public, so nothing was uploaded.",
          fix: "Name another, or confirm with --public.",
        });
      } else if (existing.private && options.public) {
        warn(`${name} stays private: change that in its settings on the Hub.`);
      }
      inform(`Uploading ${files.length} files to ${name}.`);
      const done = await uploadFiles({
        repo,
        files: files.map((path) => ({ path: path.replaceAll(sep, "/"), content: pathToFileURL(join(folder, path)) })),
        commitTitle: "Publish an Agar run",
        abortSignal: signal,
        ...access,
      });
      return {
        repo: name,
        private: existing?.private ?? !options.public,
        commit: done?.commit.oid,
        url: done?.commit.url,
      };
    } catch (error) {
      if (error instanceof AgarError) throw error;
      const refused = error instanceof HubApiError && [401, 403].includes(error.statusCode);
      throw new AgarError("upload-failed", {
        at: name,
        problem: `The upload failed: ${client.describe(error)}`,
        fix: `${refused ? "Give the token write access to this owner" : "Check the network"}, and run the command again. ${folder} is complete.`,
      });
    }
  };
}
