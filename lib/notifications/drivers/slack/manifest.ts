export const INTERACTIONS_PATH = "/slack/interactions";

/** What to paste into Slack to create the app for the install at `publicUrl`. */
export const appManifest = (publicUrl: string): string => `display_information:
  name: Holdshort
  description: Where AI agents stop and wait for a person
features:
  bot_user:
    display_name: Holdshort
oauth_config:
  scopes:
    bot:
      - chat:write
settings:
  interactivity:
    is_enabled: true
    request_url: ${publicUrl}/api/v1${INTERACTIONS_PATH}
  socket_mode_enabled: false
  token_rotation_enabled: false`;
