/** An address, or a file that was dropped or picked. */
export type Source = string | File;

/** The library reads no larger replay. */
const MIB_MAX = 160;

async function download(url: string, signal: AbortSignal): Promise<Blob> {
  const unreachable = (cause: unknown) => {
    throw new Error(`${url} could not be fetched: its host is out of reach, or does not allow this page.`, {
      cause,
    });
  };
  const response = await fetch(url, { signal }).catch(unreachable);
  if (!response.ok) throw new Error(`${url} could not be fetched: HTTP ${response.status}.`);
  return response.blob().catch(unreachable);
}

export async function readSource(source: Source, signal: AbortSignal): Promise<Uint8Array> {
  const blob = typeof source === "string" ? await download(source, signal) : source;
  if (blob.size > MIB_MAX * 2 ** 20) throw new Error(`The file is over ${MIB_MAX} MiB, which no replay is.`);
  return new Uint8Array(await blob.arrayBuffer());
}
