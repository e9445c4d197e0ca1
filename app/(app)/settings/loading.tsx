export { ContentLoading as default } from "@/components/ui/page-loading";
