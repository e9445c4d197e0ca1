/** `checksum` is the one in the file's last line, and `made_at` the time of its snapshot. */
export type BackupEvent =
  | { action: "backup.created"; data: { checksum: string; made_at: string } }
  | {
      action: "backup.restored";
      data: {
        checksum: string;
        made_at: string;
        /** Whether it took the place of other data. */
        replaced: boolean;
        /** How many reviews were decided in the backup, and how many pending. Both may already have run. */
        decided: number;
        pending: number;
      };
    };
