// What the runtime's scripts share. site.py joins all but worker.js into runtime.js.
// The runtime holds no words. It names a message of mathlib/locale/messages.pot, and the page words it.
type MessageData = { key: string; fields?: Record<string, string | number> };
type RuntimeFailure = Error & MessageData;
type Progress = (fraction: number, stage: MessageData) => void;
type Catalogue = Record<string, string>;
type Piece = { file: string; path: string; size: number };
type ToWorker = { files: Record<string, string[]>; catalogue: Catalogue } | { request: string };
type FromWorker = { fraction: number; stage: MessageData } | { reply: string } | { failure: string };

declare const PIECES: Piece[];
declare const WORKER: string;

interface Window {
  maxentRuntime: {
    ask(
      request: object,
      options: { catalogue: Catalogue; onProgress?: Progress; signal?: AbortSignal },
    ): Promise<object>;
  };
}
