// Reads what clients send, within the server's limits.
#pragma once

#include "tools/server/job.h"

namespace ocrc::tools {

class ReadingService : public Service {
 public:
  ReadingService(Engines& engines, const ServerLimits& limits, size_t threads);

  Order new_order(Task task) override;
  Answer answer(Order order, const std::function<bool()>& client_has_left) override;
  ServiceStatus status() const override;
  std::vector<std::string> parameters_of(Task task) const override;

 private:
  [[noreturn]] void refuse_as_full() const;

  Engines& engines_;
  const ServerLimits limits_;
  sdk::Budget queue_;
  sdk::Budget memory_;
  const std::shared_ptr<sdk::Budget> pixels_;
  // A PDF's page may be slow. With workers of their own, PDFs cannot hold up pictures.
  sdk::Workers pdf_workers_;
  sdk::Workers workers_;
};

}  // namespace ocrc::tools
